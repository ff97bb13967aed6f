package subak.compute;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import subak.compute.sweep.Blueprint;
import subak.compute.sweep.Sweep;
import subak.compute.sweep.TileCache;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.plan.Fingerprints;
import subak.core.project.Expression;
import subak.core.project.FeatureSet;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.RowDigests;
import subak.engine.Sql;
import subak.engine.SqlFailure;
import subak.engine.bind.BoundSet;
import subak.engine.bind.SetBinder;
import subak.engine.bind.SetSql;

/** Computes a feature set's snapshots from one manifest, as local files. */
public final class Computation {
    /** The share of the heap that tiles may take; the rest is for reading, writing and the collector. */
    private static final double TILE_SHARE = 0.6;

    private static final int RECENT_DAYS = 16;

    private final Context context;
    private final FeatureSet set;
    private final LakeTables tables;
    private final Duck duck;
    private final BoundSet bound;
    private final boolean afresh;

    /**
     * One shard of one snapshot.
     *
     * @param eventsWithoutEntity how many events in its longest window were left out for a null entity
     * @param digests the pieces of its {@link RowDigests}, if it has any; they last only while the result is handed over
     */
    public record Result(LocalDate day, Path file, long rows, long eventsWithoutEntity, List<Path> digests) {}

    private Computation(Context context, FeatureSet set, Manifest manifest, boolean afresh) {
        this.context = context;
        this.set = set;
        this.afresh = afresh;
        tables = new LakeTables(context.lake(), manifest);
        duck = Duck.of(context);
        bound = SetBinder.bind(duck, set);
    }

    /** For files that will go into the lake. */
    static Computation forLake(Context context, FeatureSet set, Manifest manifest) {
        return new Computation(context, set, manifest, false);
    }

    /** For files to compare with: it uses no cache, and writes nothing in the lake. */
    public static Computation afresh(Context context, FeatureSet set, Manifest manifest) {
        return new Computation(context, set, manifest, true);
    }

    /** Late data mostly reaches recent days. A window function can change a row whose own features have not changed. */
    boolean wantsDigests(LocalDate day) {
        NavigableMap<LocalDate, Partition> days =
                tables.manifest().rows(Table.PARTITIONS, set.source().name());
        return !afresh
                && set.sql() == null
                && !bound.looksAcrossRows()
                && !days.isEmpty()
                && day.isAfter(days.lastKey().minusDays(RECENT_DAYS));
    }

    Definition definition() {
        return bound.definition();
    }

    /** Computes one shard of each day, which must ascend, and hands the results over from several threads. */
    public void run(List<LocalDate> days, int shard, Consumer<Result> take) {
        NavigableMap<LocalDate, List<DataFile>> files = new TreeMap<>();
        tables.manifest().rows(Table.PARTITIONS, set.source().name()).forEach((day, partition) -> {
            List<DataFile> own = partition.files().stream()
                    .filter(file -> set.shardCount() == 1 || Objects.equals(file.shard(), shard))
                    .toList();
            if (!own.isEmpty()) {
                files.put(day, own);
            }
        });
        SnapshotWriter writer = new SnapshotWriter(
                context,
                bound,
                () -> afresh ? context.temporaryFile("parquet") : context.scratchFile("parquet"),
                this::wantsDigests,
                take);
        int threads = context.resources().threads();
        Expression sql = set.sql();
        try {
            if (sql == null) {
                long memory = (long) (context.resources().heap() * TILE_SHARE);
                Blueprint blueprint = Blueprint.of(bound);
                Sweep.Input input =
                        new Sweep.Input(blueprint, duck, tables, files, cache(blueprint, shard), threads, memory);
                duck.withoutHelperThreads(() -> new Sweep(input, writer).run(days));
            } else {
                // On one thread each, even a query that sums doubles gives the same bits every time.
                duck.withoutHelperThreads(() -> Parallel.forEach(threads, days, day -> query(sql, day, files, writer)));
            }
        } catch (SqlFailure e) {
            throw e.exit() == Exit.REFUSED
                    ? Failure.refused("cannot compute " + set.name() + ": " + e.getMessage())
                    : e;
        }
    }

    private void query(
            Expression sql, LocalDate day, NavigableMap<LocalDate, List<DataFile>> files, SnapshotWriter writer) {
        List<DataFile> window = files.subMap(set.window().firstDay(day), true, day, true).values().stream()
                .flatMap(List::stream)
                .toList();
        String events =
                SetSql.events(set, tables.events(set.source().name(), window), lookup -> tables.lookup(lookup.name()));
        // An entity that the query makes itself can be judged only in its result.
        List<String> inputs = set.inputs().stream().map(Field::name).toList();
        String named = present(set.entity().stream().filter(inputs::contains).toList());
        String rows = SetSql.query(sql, "(FROM " + events + " WHERE " + named + ")", day);
        Path file = writer.write(
                day,
                "(FROM " + rows + " WHERE " + present(set.entity()) + ")",
                true,
                writer.newFile().get());
        writer.finish(day, List.of(file), duck.number("SELECT count(*) FROM " + events + " WHERE NOT " + named));
    }

    private static String present(List<String> columns) {
        return Sql.all(columns.stream()
                .map(column -> Sql.name(column) + " IS NOT NULL")
                .toList());
    }

    private @Nullable TileCache cache(Blueprint blueprint, int shard) {
        if (afresh) {
            return null;
        }
        return new TileCache(
                context.lake().store(),
                set.name() + "." + shard,
                blueprint,
                new Fingerprints(set, tables.manifest()),
                tables.manifest().rows(Table.PARTITIONS, set.source().name()));
    }
}
