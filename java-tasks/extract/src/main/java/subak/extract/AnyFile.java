package subak.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.Manifest;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.Place;
import subak.core.project.Schema;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.judge.Judge;
import subak.extract.judge.Judgement;
import subak.extract.judge.Rules;
import subak.extract.read.FieldNames;
import subak.extract.read.FirstRows;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.ParquetTable;
import subak.extract.read.Unreadable;
import subak.extract.read.Workspace;
import subak.extract.type.Flaws;
import subak.extract.type.Tail;
import subak.extract.type.Typing;

/** Reads a file that is no delivery the way a source would: a sample for {@code init}, or a file of labels. */
public final class AnyFile {
    private AnyFile() {}

    /**
     * The start of a file.
     *
     * @param rows a trimmed text for each field, which is empty for a null
     */
    public record Sample(Format.Type type, List<String> fields, List<List<String>> rows) {}

    /** The fields that have a name, and up to {@code mostRows} sound rows. It needs no project. */
    public static Sample sample(Workspace workspace, InputFile file, int mostRows) {
        return Unreadable.naming(file.name(), () -> {
            List<String> fields = fields(workspace, file, List.of(), mostRows);
            List<List<String>> rows = new ArrayList<>();
            try (Input input = file.open(
                    workspace,
                    fields.stream()
                            .map(field -> column(field, field, DataType.STRING))
                            .toList())) {
                input.scan(row -> {
                    if (row.fault() == null) {
                        rows.add(IntStream.range(0, fields.size())
                                .mapToObj(column -> row.text(input.position(column)))
                                .toList());
                    }
                    return rows.size() < mostRows;
                });
            }
            return new Sample(file.type(), fields, rows);
        });
    }

    /**
     * How many of a file's first rows have a value that the column cannot take. Like an extract, it refuses a file whose
     * day and month or decimal mark are open, with a message that names the setting.
     */
    public static long misfits(Workspace workspace, InputFile file, Column column, int mostRows) {
        return Unreadable.naming(file.name(), () -> {
            AtomicLong count = new AtomicLong();
            try (Flaws flaws = new Flaws(() -> workspace.temporaryFile().apply("jsonl"))) {
                Duck duck = workspace.duck().get();
                new Typing(List.of(column), null, file.zone())
                        .parse(
                                duck,
                                file,
                                () -> new FirstRows(file.open(workspace, List.of(column)), mostRows),
                                Tail.NONE,
                                1,
                                flaws,
                                table -> count.set(
                                        duck.number("SELECT count(*) FILTER (" + Typing.FLAWED + ") FROM " + table)));
            }
            return count.get();
        });
    }

    /** A column with no settings, to be read from one field. */
    public static Column column(String name, String field, DataType type) {
        return new Column(name, type, List.of(field), List.of(), false, null, false, new Place(0));
    }

    /**
     * A file's rows as a table.
     *
     * @param sql can stand after {@code FROM}, many times: the file's own columns, and {@link Batch#LINE} for their order
     * @param columns the names of the file's own columns, in their order
     * @param typed for each field that was asked for, the name that the file has for it
     */
    public record Loaded(String sql, List<String> columns, Map<String, String> typed, long rows) {}

    /**
     * Reads a whole file, and refuses it if any row does not parse. Fields that are not {@code asked} for stay text, or
     * keep the type that Parquet gives them.
     *
     * @param asked the columns to type; their fields match as a source's do
     */
    public static Loaded load(Context context, InputFile file, List<Column> asked) {
        Workspace workspace = Workspace.of(context);
        List<String> fields = Unreadable.naming(file.name(), () -> fields(workspace, file, asked, Long.MAX_VALUE));
        int[] positions = Unreadable.naming(file.name(), () -> new FieldNames(asked).positions(fields, 0));
        Map<String, String> typed = new LinkedHashMap<>();
        Map<String, Column> askedByField = new HashMap<>();
        for (int index = 0; index < positions.length; index++) {
            typed.put(asked.get(index).name(), fields.get(positions[index]));
            askedByField.put(fields.get(positions[index]), asked.get(index));
        }
        boolean parquet = file.type() == Format.Type.PARQUET;
        Map<String, Column> read = new LinkedHashMap<>();
        fields.stream()
                .filter(field -> !parquet || askedByField.containsKey(field))
                .forEach(field -> read.put(field, exactly(field, askedByField.get(field))));
        Rules rules = new Rules(new Schema(List.copyOf(read.values()), List.of()), List.of(), null, null, null);
        Judgement judgement =
                new Judge(context, rules, Manifest.EMPTY, context::temporaryFile).judge(file, Tail.NONE, context.now());
        if (judgement.tally().rejected() > 0) {
            throw Failure.refused(file.name() + ": " + String.join("; ", judgement.findings()));
        }
        String from = Sql.parquet(judgement.typed()) + " AS typed";
        Map<String, String> values = new HashMap<>();
        if (parquet) {
            ParquetTable own = ParquetTable.of(file, workspace);
            own.members().stream()
                    .filter(member -> !member.nested())
                    .forEach(member -> values.put(member.name(), "own." + Sql.name(member.sql())));
            from += " JOIN (SELECT "
                    + own.members().stream()
                            .map(member -> member.sql() + " AS " + Sql.name(member.sql()))
                            .collect(joining(", "))
                    + ", " + ParquetTable.LINE + " AS line FROM " + own.from() + ") AS own ON own.line = typed."
                    + Batch.LINE;
        }
        read.forEach((field, column) -> values.put(field, "typed." + Sql.name(column.name())));
        String select = fields.stream()
                .map(field -> values.get(field) + " AS " + Sql.name(field) + ", ")
                .collect(joining());
        return new Loaded(
                "(SELECT " + select + "typed." + Batch.LINE + " FROM " + from + ")",
                fields,
                typed,
                judgement.tally().read());
    }

    /** Names that start with an underscore are Subak's own while the file is judged. */
    private static Column exactly(String field, @Nullable Column asked) {
        return new Column(
                field.replaceFirst("^_", " _"),
                asked == null ? DataType.STRING : asked.type(),
                List.of(field),
                asked == null ? List.of(Column.TEXT) : asked.formats(),
                false,
                null,
                false,
                new Place(0));
    }

    /** Where each row names its own fields, they are those of the first rows. */
    private static List<String> fields(Workspace workspace, InputFile file, List<Column> known, long mostRows) {
        List<String> fields;
        if (file.type() == Format.Type.PARQUET) {
            fields = ParquetTable.of(file, workspace).names();
        } else {
            boolean json = file.type() == Format.Type.JSON || file.type() == Format.Type.JSONL;
            try (Input input = file.open(workspace, json ? List.of() : known)) {
                AtomicLong rows = new AtomicLong();
                input.scan(row -> json && rows.incrementAndGet() < mostRows);
                fields = input.fields().stream()
                        .filter(field -> !field.isEmpty())
                        .toList();
            }
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String field : fields) {
            if (!taken.add(field) || field.equalsIgnoreCase(Batch.LINE)) {
                throw new Unreadable("the name " + FieldNames.quoted(field)
                        + " is taken twice, or is Subak's own; rename the field");
            }
        }
        return fields;
    }
}
