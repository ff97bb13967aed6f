package subak.engine;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import subak.core.NaturalOrder;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Delivery;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.MergedSource;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.project.DataType;
import subak.core.project.FeatureSet;
import subak.core.project.Field;
import subak.core.project.Source;

/** SQL for the tables of one manifest, read with that manifest's own definitions. Each can stand after {@code FROM}. */
public record LakeTables(Lake lake, Manifest manifest) {

    /** Every day of a source. */
    public String events(String source) {
        return events(
                source,
                manifest.rows(Table.PARTITIONS, source).values().stream()
                        .flatMap(day -> day.files().stream())
                        .toList());
    }

    /** The rows of some of a source's files, in order: its columns, the day, and with no key their delivery and line. */
    public String events(String source, List<DataFile> files) {
        MergedSource merged = manifest.row(Table.SOURCES, source).orElseThrow();
        Map<String, String> columns = eventColumns(merged.columns(), merged.key());
        if (files.isEmpty()) {
            return Sql.empty(columns);
        }
        StringJoiner select = new StringJoiner(", ", "(SELECT ", " FROM " + Sql.parquet(lake.local(files)) + ")");
        columns.forEach((name, type) -> select.add(
                name.equals(Source.DAY_COLUMN) || merged.partitionBy().contains(name)
                        ? folderColumn(files, name, type)
                        : Sql.name(name)));
        return select.toString();
    }

    /** The names and DuckDB types of the columns that {@link #events} gives. */
    public static Map<String, String> eventColumns(List<Field> fields, List<String> key) {
        Map<String, String> columns = Sql.types(fields);
        columns.put(Source.DAY_COLUMN, "DATE");
        columns.putAll(Sql.types(originFields(key)));
        return columns;
    }

    /** With no key, these tell where an event came from. */
    public static List<Field> originFields(List<String> key) {
        return key.isEmpty()
                ? List.of(new Field(Partition.DELIVERY, DataType.INT), new Field(Batch.LINE, DataType.BIGINT))
                : List.of();
    }

    /** The terms of an {@code ORDER BY} that put a source's events in their one order. */
    public List<String> eventOrder(String source, String time, List<String> key) {
        if (!key.isEmpty()) {
            return Stream.concat(Stream.of(time), key.stream())
                    .distinct()
                    .map(Sql::name)
                    .toList();
        }
        Collection<Delivery> deliveries =
                manifest.rows(Table.DELIVERIES, source).values();
        Map<String, Integer> ranks = new HashMap<>();
        deliveries.stream()
                .map(Delivery::path)
                .sorted(NaturalOrder.PATHS)
                .forEach(path -> ranks.putIfAbsent(path, ranks.size()));
        String rankByNumber = deliveries.stream()
                .map(delivery -> String.valueOf(ranks.get(delivery.path())))
                .collect(joining(",", "'[", "]'"));
        return List.of(
                Sql.name(time),
                "(" + rankByNumber + "::INTEGER[])[" + Partition.DELIVERY + "]",
                Sql.name(Batch.LINE),
                Sql.name(Partition.DELIVERY));
    }

    public String lookup(String name) {
        return Sql.parquet(
                lake.local(manifest.row(Table.LOOKUPS, name).orElseThrow().file()));
    }

    /** One snapshot version or candidate. */
    public String snapshot(List<DataFile> files) {
        return Sql.parquet(lake.local(files));
    }

    /**
     * The current version of some of a set's snapshots, with their day. The columns are those of all its snapshots,
     * whichever days are asked for, and one that a day lacks is null there.
     */
    public String snapshots(String featureSet, Set<LocalDate> days) {
        Map<String, List<DataFile>> byDefinition = new LinkedHashMap<>();
        manifest.rows(Table.SNAPSHOTS, featureSet)
                .forEach((day, snapshot) -> byDefinition
                        .computeIfAbsent(snapshot.current().definition(), d -> new ArrayList<>())
                        .addAll(days.contains(day) ? snapshot.current().files() : List.of()));
        StringJoiner union = new StringJoiner(" UNION ALL BY NAME ", "(", ")");
        byDefinition.forEach((meaning, files) -> union.add(
                files.isEmpty()
                        ? noSnapshots(manifest.row(Table.DEFINITIONS, featureSet, meaning)
                                .orElseThrow())
                        : "SELECT *, " + folderColumn(files, FeatureSet.DAY_COLUMN, "DATE") + " FROM "
                                + snapshot(files)));
        return union.toString();
    }

    private static String noSnapshots(Definition definition) {
        Map<String, String> columns = new LinkedHashMap<>();
        definition.columns().forEach(column -> columns.put(column.name(), column.type()));
        columns.put(FeatureSet.DAY_COLUMN, "DATE");
        return Sql.empty(columns);
    }

    private static String folderColumn(List<DataFile> files, String name, String type) {
        return Sql.byFile(
                        files.stream()
                                .map(file -> Sql.text(Layout.folderValue(file, name)))
                                .toList(),
                        type) + " AS " + Sql.name(name);
    }
}
