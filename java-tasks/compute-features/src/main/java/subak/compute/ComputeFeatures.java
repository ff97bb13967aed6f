package subak.compute;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.plan.Dates;
import subak.core.plan.Planner;
import subak.core.plan.Workbench;
import subak.core.project.FeatureSet;
import subak.core.project.Lookup;
import subak.core.project.Source;
import subak.core.store.Store;
import subak.core.task.Context;
import subak.core.task.Progress;
import subak.engine.RowDigests;

/** Computes the snapshots that are missing or stale as candidates, and lists them for validate. */
public final class ComputeFeatures {
    private final Context context;
    private final FeatureSet set;
    private final Manifest manifest;
    private final Workbench workbench;
    private final List<Computed> computed = Collections.synchronizedList(new ArrayList<>());

    /**
     * What to compute.
     *
     * @param shard the one shard to compute, or null for all
     * @param onlySelected leaves the stale snapshots outside the dates to another task
     */
    public record Request(
            Dates dates, boolean restate, @Nullable Integer shard, boolean onlySelected) {
        public static Request all(Dates dates, boolean restate) {
            return new Request(dates, restate, null, false);
        }
    }

    record Computed(
            String featureSet, LocalDate date, @Nullable Integer shard, long rows, long eventsWithoutEntity) {}

    private ComputeFeatures(Context context, FeatureSet set) {
        this.context = context;
        this.set = set;
        this.manifest = context.lake().head();
        this.workbench = new Workbench(context.lake().store(), set.name());
    }

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Request request) {
        return context.attempt(
                "compute-features", set.name(), request.dates(), () -> new ComputeFeatures(context, set).run(request));
    }

    private long run(Request request) {
        List<Integer> shards = shards(request.shard());
        requireInputs();
        Planner planner = new Planner(set, manifest);
        List<Planner.Due> due = planner.due(request.dates(), request.restate(), context.now());
        if (request.onlySelected()) {
            Set<LocalDate> selected = new HashSet<>(planner.selected(request.dates(), context.now()));
            due = due.stream()
                    .filter(snapshot -> selected.contains(snapshot.day()))
                    .toList();
        }
        Definition definition = due.isEmpty() ? null : compute(due, shards);
        if (!request.onlySelected()) {
            workbench.putListing(
                    request.dates(),
                    new Workbench.Listing(
                            manifest.number(), set.meaning(), definition, set.shardCount(), request.restate(), due));
        }
        report();
        return computed.stream().mapToLong(Computed::rows).sum();
    }

    /** A set that is not sharded runs whole as its source's shard 0. */
    private List<Integer> shards(@Nullable Integer asked) {
        Source.Shards ofSource = set.source().shards();
        int count = ofSource == null ? 1 : ofSource.count();
        if (asked != null && (asked < 0 || asked >= count)) {
            throw Failure.usage("--shard " + asked + " does not exist; "
                    + set.source().name() + " has " + Words.count(count, "shard") + ", numbered from 0");
        }
        return IntStream.range(0, set.shardCount())
                .filter(shard -> asked == null || asked == shard)
                .boxed()
                .toList();
    }

    private void requireInputs() {
        Source source = set.source();
        if (manifest.row(Table.SOURCES, source.name())
                .filter(merged -> merged.merging().equals(source.merging()))
                .isEmpty()) {
            throw Failure.retry(source.name()
                    + " has not been merged as the project file defines it; run extract and merge-partition first");
        }
        for (Lookup lookup : set.joins()) {
            if (manifest.row(Table.LOOKUPS, lookup.name())
                    .filter(data -> data.reading().equals(lookup.reading()))
                    .isEmpty()) {
                throw Failure.retry("the lookup " + lookup.name()
                        + " has not been read as the project file defines it; run extract first");
            }
        }
    }

    private Definition compute(List<Planner.Due> due, List<Integer> shards) {
        Computation computation = Computation.forLake(context, set, manifest);
        Definition definition = computation.definition();
        RowDigests digests = new RowDigests(context.lake().store(), set.name());
        // One shard's task tidies for all.
        if (shards.contains(0)) {
            digests.keepOnly(
                    definition,
                    manifest.rows(Table.SNAPSHOTS, set.name()).entrySet().stream()
                            .filter(day -> computation.wantsDigests(day.getKey()))
                            .flatMap(day -> day.getValue().current().files().stream()));
        }
        try (Progress progress = context.progress(set.name(), (long) due.size() * shards.size())) {
            for (int shard : shards) {
                Map<LocalDate, Planner.Due> missing = new TreeMap<>();
                for (Planner.Due snapshot : due) {
                    if (hasCandidate(snapshot, shard)) {
                        progress.step();
                    } else {
                        missing.put(snapshot.day(), snapshot);
                    }
                }
                computation.run(List.copyOf(missing.keySet()), shard, result -> {
                    DataFile file = keep(requireNonNull(missing.get(result.day())), shard, result);
                    if (!result.digests().isEmpty()) {
                        digests.keep(definition, file, result.digests());
                    }
                    progress.step();
                });
            }
        }
        return definition;
    }

    /** One whose file was lost or cut short is made again, so that no run is stuck on it. */
    private boolean hasCandidate(Planner.Due snapshot, int shard) {
        Store store = context.lake().store();
        return workbench
                .candidate(snapshot, shard)
                .map(Workbench.Candidate::file)
                .filter(file -> store.stat(file.path())
                        .filter(found -> found.bytes() == file.bytes())
                        .isPresent())
                .isPresent();
    }

    private DataFile keep(Planner.Due snapshot, int shard, Computation.Result result) {
        Integer shardOfMany = set.shardCount() == 1 ? null : shard;
        DataFile file = context.lake()
                .add(Layout.snapshot(set.name(), snapshot.day()), "parquet", result.file(), result.rows())
                .inShard(shardOfMany);
        workbench.putCandidate(snapshot, shard, new Workbench.Candidate(file, result.eventsWithoutEntity()));
        computed.add(
                new Computed(set.name(), snapshot.day(), shardOfMany, result.rows(), result.eventsWithoutEntity()));
        return file;
    }

    private void report() {
        computed.sort(Comparator.comparing(Computed::date));
        context.report().add("computed", computed);
        if (computed.isEmpty()) {
            return;
        }
        List<LocalDate> days = computed.stream().map(Computed::date).distinct().toList();
        LocalDate newest = days.get(days.size() - 1);
        long leftOut = computed.stream()
                .filter(one -> one.date().equals(newest))
                .mapToLong(Computed::eventsWithoutEntity)
                .sum();
        context.report()
                .say(set.name() + ": computed " + Words.count(days.size(), "snapshot")
                        + (leftOut == 0
                                ? ""
                                : "; that of " + newest + " leaves out " + Words.count(leftOut, "event") + " with no "
                                        + String.join(" or ", set.entity())));
    }
}
