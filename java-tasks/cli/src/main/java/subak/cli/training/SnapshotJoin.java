package subak.cli.training;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Lake;
import subak.core.project.FeatureSet;
import subak.engine.RowChecks;
import subak.engine.Sql;

/**
 * SQL that looks labels up in the versions of one feature set. Each large snapshot is joined to its own labels only, so
 * that the hash table stays in the cache and its keys filter the scan; small ones share a join, which is planned once.
 *
 * @param columns the features to give, after {@link Labels#PLACE}
 */
record SnapshotJoin(Lake lake, Labels labels, SetFeatures set, List<Definition.Output> columns) {
    private static final long LEAST_ROWS_A_JOIN = 250_000;
    private static final int MOST_JOINS = 128;

    /** A row for each label in these spans. */
    String over(SortedMap<Integer, Timeline.Reading> readings) {
        long allRows = readings.values().stream()
                .distinct()
                .mapToLong(reading -> DataFile.rows(reading.files()))
                .sum();
        long enough = Math.max(LEAST_ROWS_A_JOIN, allRows / MOST_JOINS);
        List<String> joins = new ArrayList<>();
        Map<Timeline.Reading, List<Integer>> group = new LinkedHashMap<>();
        long rows = 0;
        for (Map.Entry<Integer, Timeline.Reading> entry : readings.entrySet()) {
            Timeline.Reading reading = entry.getValue();
            if (!group.containsKey(reading)) {
                if (!group.isEmpty() && (rows >= enough || !definition(group).equals(reading.definition()))) {
                    joins.add(join(group));
                    group.clear();
                    rows = 0;
                }
                rows += DataFile.rows(reading.files());
            }
            group.computeIfAbsent(reading, r -> new ArrayList<>()).add(entry.getKey());
        }
        if (!group.isEmpty()) {
            joins.add(join(group));
        }
        return joins.isEmpty() ? nothing() : "(" + String.join(" UNION ALL ", joins) + ")";
    }

    private String join(Map<Timeline.Reading, List<Integer>> group) {
        Definition definition = definition(group);
        List<DataFile> files = new ArrayList<>();
        List<String> partOfFile = new ArrayList<>();
        NavigableMap<Integer, Integer> partOfSpan = new TreeMap<>();
        group.forEach((reading, spans) -> {
            spans.forEach(index -> partOfSpan.put(index, spans.get(0)));
            files.addAll(reading.files());
            partOfFile.addAll(
                    Collections.nCopies(reading.files().size(), spans.get(0).toString()));
        });
        List<String> keys = set.keyColumns();
        List<String> on = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            on.add("l." + keys.get(i) + " = s." + Sql.name(definition.entity().get(i)));
        }
        String snapshots = Sql.parquet(lake.local(files));
        if (group.size() > 1) {
            // No column of a snapshot can have the name of its folder's.
            snapshots = "(SELECT *, " + Sql.byFile(partOfFile, "INTEGER") + " AS " + FeatureSet.DAY_COLUMN + " FROM "
                    + snapshots + ")";
            on.add("l.part = s." + FeatureSet.DAY_COLUMN);
        }
        return "SELECT l." + Labels.PLACE + values(definition) + " FROM " + snapshots + " s RIGHT JOIN ("
                + labels.inSpans(set, partOfSpan) + ") l ON " + Sql.all(on);
    }

    /** A column that an earlier definition lacked, or gave another kind of value, is null. */
    private String values(Definition definition) {
        Map<String, Definition.Output> had =
                definition.features().stream().collect(Collectors.toMap(Definition.Output::name, column -> column));
        StringBuilder values = new StringBuilder();
        for (Definition.Output column : columns) {
            Definition.Output then = had.get(column.name());
            String value = "s." + Sql.name(column.name());
            if (then == null
                    || !(then.type().equals(column.type())
                            || (RowChecks.isNumber(then.type()) && RowChecks.isNumber(column.type())))) {
                value = "CAST(NULL AS " + column.type() + ")";
            } else if (then.zeroWhenEmpty()) {
                value = "coalesce(" + value + ", CAST(0 AS " + then.type() + "))";
            }
            values.append(", ").append(value).append(" AS ").append(Sql.name(column.name()));
        }
        return values.toString();
    }

    private String nothing() {
        Map<String, String> types = new LinkedHashMap<>(Map.of(Labels.PLACE, "BIGINT"));
        columns.forEach(column -> types.put(column.name(), column.type()));
        return Sql.empty(types);
    }

    private static Definition definition(Map<Timeline.Reading, List<Integer>> group) {
        return group.keySet().iterator().next().definition();
    }
}
