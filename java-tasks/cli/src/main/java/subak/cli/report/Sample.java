package subak.cli.report;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;

/**
 * Picks as much of a feature set as can be read in a few seconds, whatever its size.
 *
 * @param snapshots those that have the newest snapshot's definition
 */
record Sample(Context context, LakeTables tables, Definition definition, NavigableMap<LocalDate, Snapshot> snapshots) {
    private static final long MOST_VALUES_READ = 60_000_000;
    private static final long MOST_VALUES_KEPT = 400_000;
    private static final long LEAST_ROWS_KEPT = 2_000;
    private static final long MOST_COLUMN_DAYS = 3_000;

    static Sample of(Context context, Manifest manifest, String set) {
        NavigableMap<LocalDate, Snapshot> snapshots = new TreeMap<>(manifest.rows(Table.SNAPSHOTS, set));
        String meaning = snapshots.lastEntry().getValue().current().definition();
        snapshots.values().removeIf(snapshot -> !snapshot.current().definition().equals(meaning));
        return new Sample(
                context,
                new LakeTables(context.lake(), manifest),
                manifest.row(Table.DEFINITIONS, set, meaning).orElseThrow(),
                snapshots);
    }

    /** Evenly spaced days, with the first and the last: at most {@code most}, and fewer if snapshots are large. */
    List<LocalDate> days(List<LocalDate> all, int most) {
        long columns = definition.columns().size();
        long affordable = Math.min(MOST_VALUES_READ / (largest() * columns), MOST_COLUMN_DAYS / columns);
        int count = (int) Math.min(all.size(), Math.max(2, Math.min(most, affordable)));
        return count == all.size()
                ? all
                : IntStream.range(0, count)
                        .mapToObj(index -> all.get(index * (all.size() - 1) / (count - 1)))
                        .toList();
    }

    /** One entity in this many is kept, the same ones on every day. */
    long thinning() {
        long rows = Math.max(
                LEAST_ROWS_KEPT, MOST_VALUES_KEPT / definition.columns().size());
        return (largest() + rows - 1) / rows;
    }

    /** The kept entities of one version, for after {@code FROM}. */
    String table(Snapshot.Version version, long thinning) {
        return "(FROM " + tables.snapshot(version.files()) + " WHERE hash(" + Sql.names(definition.entity()) + ") % "
                + thinning + " = 0)";
    }

    /**
     * Runs one query for each day, and gives its rows by the number in their first column, a feature's place. A row for
     * each feature is much quicker than thousands of aggregates in one row.
     */
    <R> List<Map<Integer, R>> measure(
            List<LocalDate> days, Function<Snapshot, String> query, Duck.Use<ResultSet, R> reader) {
        Duck duck = Duck.of(context);
        return Parallel.map(
                context.resources().threads(),
                days,
                day -> duck
                        .list(
                                query.apply(requireNonNull(snapshots.get(day))),
                                row -> Map.entry(row.getInt(1), reader.apply(row)))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** In a select list: one row for each of these expressions. */
    static String unnest(Stream<String> expressions) {
        return expressions.collect(Collectors.joining(", ", "unnest([", "])"));
    }

    /** For example: 12 of 300 snapshots, and about one entity in 40. */
    static String words(int days, int of, String noun, long thinning) {
        return (days == of ? "" : "a sample of " + days + " of ")
                + Words.count(of, noun)
                + (thinning == 1 ? "" : ", and about one entity in " + Words.number(thinning));
    }

    private long largest() {
        return Math.max(
                1,
                snapshots.values().stream()
                        .mapToLong(snapshot -> DataFile.rows(snapshot.current().files()))
                        .max()
                        .orElse(0));
    }
}
