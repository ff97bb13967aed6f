package subak.extract.type;

import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.project.Column;
import subak.core.project.Format;
import subak.engine.Duck;
import subak.engine.SqlFailure;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.ParquetTable;
import subak.extract.read.Workspace;

/**
 * Reads a file's fields as typed columns. Every format comes this way.
 *
 * @param columns those that are read, not computed
 * @param time the column whose day in {@code dayZone} is wanted, if any
 */
public record Typing(List<Column> columns, @Nullable String time, ZoneId dayZone) {
    /** A BOOLEAN: whether the row is among the {@link Flaws}. */
    public static final String FLAWED = "_flawed";

    private static final Logger LOG = LoggerFactory.getLogger(Typing.class);

    /**
     * What a pass over a file found.
     *
     * @param rows the data rows that the file brings
     * @param finishesRow whether the last row of its {@link Tail} turned out to be unfinished
     */
    public record Result(long rows, boolean finishesRow, List<String> fields) {}

    /**
     * Gives {@code use} a table of the columns, {@link Batch#LINE}, {@link #FLAWED} and perhaps {@link Batch#DAY}, to
     * read once. That happens again if the values prove another decimal mark or order of day and month than was assumed.
     */
    public Result read(
            Workspace workspace, InputFile file, Tail after, int threads, Flaws flaws, Consumer<String> use) {
        Duck duck = workspace.duck().get();
        if (file.type() == Format.Type.PARQUET && file.format().nulls().isEmpty() && after.line() == 0) {
            ParquetTable parquet = ParquetTable.of(file, workspace);
            try {
                Optional<String> table = ParquetTyping.table(duck, parquet, this, file);
                if (table.isPresent()) {
                    use.accept(table.get());
                    return new Result(parquet.rows(), false, parquet.names());
                }
            } catch (SqlFailure e) {
                LOG.debug("{} is read value by value: {}", file.name(), e.reason());
            }
        }
        return parse(duck, file, () -> file.open(workspace, columns), after, threads, flaws, use);
    }

    /** Like {@link #read}, for the rows of an input that {@code open} gives afresh each time. */
    public Result parse(
            Duck duck,
            InputFile file,
            Supplier<Input> open,
            Tail after,
            int threads,
            Flaws flaws,
            Consumer<String> use) {
        List<Evidence.Style> styles = List.of();
        while (true) {
            try (Input input = open.get()) {
                if (styles.isEmpty()) {
                    styles = Collections.nCopies(columns.size(), new Evidence.Style(input.usesSemicolons(), false));
                }
                flaws.close();
                TypedFeed feed = new TypedFeed(this, file, input, styles, after, threads, flaws);
                duck.over(feed, table -> {
                    use.accept(table);
                    return true;
                });
                feed.requireEnd();
                input.requireFields();
                List<Evidence.Style> proven = feed.provenStyles();
                if (proven.equals(styles)) {
                    return new Result(feed.rows(), after.line() > 0 && !feed.sawTail(), input.fields());
                }
                styles = proven;
            }
        }
    }

    /** The index of the time among the columns, or -1. */
    public int timeIndex() {
        return columns.stream().map(Column::name).toList().indexOf(Objects.toString(time, ""));
    }
}
