package subak.cli.training;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.Definition;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Format;
import subak.core.project.Place;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.AnyFile;
import subak.extract.read.InputFile;

/**
 * Loads a label file the way a source is read, and places each label in each set's timeline.
 *
 * @param labelColumns for an entity's column, the label's that holds it, where their names differ
 */
record LabelReader(
        Context context, InputFile file, String time, List<String> timeFormats, Map<String, String> labelColumns) {
    /** What a text's value can be taken as, as a bit each. */
    private static final int WHOLE = 1;

    private static final int FRACTION = 2;
    private static final int BOOLEAN = 4;
    private static final int TEXT = 8;
    private static final int LONG = 16;

    /** A longer whole part would lose digits as a double, and is more likely an id. */
    private static final String PLAIN_NUMBER = "-?(0|[1-9]\\d{0,14})(\\.\\d+)?([eE][-+]?\\d\\d?)?";

    Labels read(List<SetFeatures> sets) {
        Map<String, Column> wanted = new LinkedHashMap<>();
        wanted.put(
                time,
                new Column(time, DataType.TIMESTAMP, List.of(time), timeFormats, false, null, false, new Place(0)));
        sets.forEach(set -> set.definition()
                .entityColumns()
                .forEach(column -> wanted.putIfAbsent(key(column).name(), key(column))));
        AnyFile.Loaded loaded = load(List.copyOf(wanted.values()));
        String at = "labels." + Sql.name(requireNonNull(loaded.typed().get(time)));
        List<String> select =
                new ArrayList<>(List.of("labels." + Batch.LINE + " AS " + Labels.LINE, at + " AS " + Labels.TIME));
        for (int i = 0; i < loaded.columns().size(); i++) {
            select.add("labels." + Sql.name(loaded.columns().get(i)) + " AS own" + i);
        }
        StringBuilder from = new StringBuilder(loaded.sql() + " labels");
        for (SetFeatures set : sets) {
            select.add(set.timeline().spanOf(at) + " AS " + set.spanColumn());
            for (int i = 0; i < set.keyColumns().size(); i++) {
                Definition.Output column = set.definition().entityColumns().get(i);
                Column key = key(column);
                String alias = set.keyColumns().get(i);
                // Two sets may take one column as different types, and a cast from one to the other could round.
                boolean again = !key.type()
                        .equals(requireNonNull(wanted.get(key.name())).type());
                if (again) {
                    from.append(" JOIN " + load(List.of(key)).sql() + " " + alias + " USING (" + Batch.LINE + ")");
                }
                select.add("CAST(" + (again ? alias : "labels") + "."
                        + Sql.name(requireNonNull(loaded.typed().get(key.name()))) + " AS " + column.type() + ") AS "
                        + alias);
            }
        }
        Duck duck = Duck.of(context);
        String table = duck.newName("labels");
        duck.execute(
                "CREATE TABLE " + table + " AS SELECT " + String.join(", ", select) + " FROM " + from + " ORDER BY 1");
        requireTimes(duck, table);
        return new Labels(table, ownColumns(duck, table, loaded), loaded.rows());
    }

    private Column key(Definition.Output entity) {
        String field = labelColumns.getOrDefault(entity.name(), entity.name());
        return AnyFile.column(field, field, DataType.ofSql(entity.type()).orElse(DataType.STRING));
    }

    private AnyFile.Loaded load(List<Column> columns) {
        try {
            return AnyFile.load(context, file, columns);
        } catch (Failure failure) {
            if (failure.exit() != Exit.REFUSED) {
                throw failure;
            }
            throw Failure.refused(
                    failure.getMessage()
                            + "\nFor a label file, the settings are the options --time, --entity, --time-format and --encoding");
        }
    }

    private void requireTimes(Duck duck, String table) {
        List<Long> lines = duck.list(
                "SELECT " + Labels.LINE + " FROM " + table + " WHERE " + Labels.TIME + " IS NULL ORDER BY 1 LIMIT 1",
                row -> row.getLong(1));
        if (!lines.isEmpty()) {
            throw Failure.refused(file.name() + ":" + lines.get(0) + ": the label has no " + time
                    + ", so no snapshot can be chosen for it");
        }
    }

    /** A model needs its label as a number, so undeclared text becomes one where every value plainly is. */
    private Map<String, String> ownColumns(Duck duck, String table, AnyFile.Loaded loaded) {
        Map<String, String> values = new LinkedHashMap<>();
        loaded.columns().forEach(name -> values.put(name, "own" + values.size()));
        List<String> untyped = loaded.columns().stream()
                .filter(name ->
                        file.type() != Format.Type.PARQUET && !loaded.typed().containsValue(name))
                .toList();
        if (!untyped.isEmpty()) {
            List<Integer> kinds = duck.list(
                    "SELECT unnest(["
                            + untyped.stream()
                                    .map(name -> kinds(requireNonNull(values.get(name))))
                                    .collect(joining(", "))
                            + "]) FROM " + table,
                    row -> row.getInt(1));
            for (int i = 0; i < untyped.size(); i++) {
                String type = switch (kinds.get(i)) {
                    case WHOLE, LONG, WHOLE | LONG -> "BIGINT";
                    case FRACTION, WHOLE | FRACTION -> "DOUBLE";
                    case BOOLEAN -> "BOOLEAN";
                    default -> "VARCHAR";
                };
                values.compute(untyped.get(i), (name, column) -> column + "::" + type);
            }
        }
        return values;
    }

    private static String kinds(String text) {
        return "bit_or(CASE WHEN " + text + " IS NULL THEN 0 WHEN TRY_CAST(" + text + " AS BIGINT)::VARCHAR = " + text
                + " THEN (CASE WHEN length(ltrim(" + text + ", '-')) > 15 THEN " + LONG + " ELSE " + WHOLE + " END)"
                + " WHEN regexp_full_match(" + text + ", '" + PLAIN_NUMBER + "') THEN " + FRACTION
                + " WHEN lower(" + text + ") IN ('true', 'false') THEN " + BOOLEAN + " ELSE " + TEXT + " END)";
    }
}
