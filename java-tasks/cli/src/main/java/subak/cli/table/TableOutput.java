package subak.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import subak.core.Io;
import subak.core.Words;
import subak.core.project.DataType;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.InVector;

/** The option of a command that prints one table. Under {@code --json} the table is the result's {@code rows}. */
public final class TableOutput {
    private static final Logger LOG = LoggerFactory.getLogger(TableOutput.class);

    /** Ends a scan once its rows have nowhere to go. */
    private static final class ReaderLeft extends RuntimeException {}

    enum Style {
        TABLE,
        CSV,
        JSON
    }

    @Option(
            names = "--format",
            paramLabel = "table|csv|json",
            order = 90,
            description = "How to print the rows. Default: table.")
    private Style style = Style.TABLE;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** Prints the result of a query, in its order, and never holds more than a few thousand rows. */
    public void print(Context context, String query) {
        Duck duck = Duck.of(context);
        String table = " FROM (" + query + "\n)";
        List<Heading> headings = new ArrayList<>();
        StringJoiner texts = new StringJoiner(", ", "SELECT ", table);
        for (Map.Entry<String, String> column : duck.describe("SELECT *" + table)) {
            headings.add(new Heading(column.getKey(), Values.kindOfType(column.getValue())));
            texts.add(Values.sql("#" + headings.size(), column.getValue()));
        }
        try {
            print(
                    context,
                    headings,
                    printer -> duck.scan(texts.toString(), chunk -> {
                        print(chunk, printer);
                        if (!context.environment().out().isStillRead()) {
                            throw new ReaderLeft();
                        }
                    }));
        } catch (ReaderLeft enough) {
            LOG.debug("stopped early, since nobody reads the rest");
        }
    }

    public void print(Context context, Rows rows) {
        print(
                context,
                rows.headings(),
                printer -> rows.print(printer, context.project().zone()));
    }

    /** Tells people something about the table, on stderr so that stdout holds nothing else. */
    public void note(Context context, String line) {
        if (!isInResult()) {
            context.environment().err().println(Words.visible(line));
            context.environment().err().flush();
        }
    }

    private void print(Context context, List<Heading> headings, Consumer<Printer> rows) {
        if (isInResult()) {
            Path spool = context.temporaryFile("json");
            Io.run(() -> {
                try (Writer out = Files.newBufferedWriter(spool)) {
                    fill(new JsonPrinter(headings, out), rows);
                }
            });
            context.report().put("rows", new SpooledJson(spool));
            return;
        }
        PrintWriter out =
                new PrintWriter(new BufferedWriter(context.environment().out(), 1 << 16));
        fill(
                switch (style) {
                    case TABLE -> new TextPrinter(headings, out);
                    case CSV -> new CsvPrinter(headings, out);
                    case JSON -> new JsonPrinter(headings, out);
                },
                rows);
        if (style == Style.JSON) {
            out.println();
        }
        out.flush();
    }

    private boolean isInResult() {
        return Boolean.TRUE.equals(requireNonNull(command).findOption("--json").getValue());
    }

    private static void fill(Printer printer, Consumer<Printer> rows) {
        rows.accept(printer);
        printer.finish();
    }

    private static void print(DuckDBDataChunkReader chunk, Printer printer) {
        List<InVector> columns = IntStream.range(0, (int) chunk.columnCount())
                .mapToObj(column -> new InVector(chunk, column, DataType.STRING))
                .toList();
        long count = chunk.rowCount();
        for (int row = 0; row < count; row++) {
            List<@Nullable String> cells = new ArrayList<>(columns.size());
            for (InVector column : columns) {
                cells.add(column.isNull(row) ? null : new String(column.utf8(row), UTF_8));
            }
            printer.row(cells);
        }
    }
}
