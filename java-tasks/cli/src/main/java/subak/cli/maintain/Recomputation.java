package subak.cli.maintain;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import subak.compute.Computation;
import subak.core.Digest;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.plan.Planner;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.core.task.Progress;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;

/** Compares a feature set's published snapshots with what its events give now. */
record Recomputation(Context context, FeatureSet set, Manifest head) {
    /** A day's shards are compared together, so this many days' files lie on the disk at once. */
    private static final int DAYS_AT_ONCE = 64;

    /** A stale or frozen snapshot is not meant to equal a fresh one. */
    List<LocalDate> comparable() {
        return head.rows(Table.SNAPSHOTS, set.name()).keySet().stream()
                .filter(new Planner(set, head)::isCurrent)
                .toList();
    }

    /** A line for each day that differs. */
    List<String> problems(List<LocalDate> days) {
        List<String> problems = new ArrayList<>();
        try (Progress progress = context.progress(set.name(), days.size())) {
            for (int first = 0; first < days.size(); first += DAYS_AT_ONCE) {
                compute(days.subList(first, Math.min(days.size(), first + DAYS_AT_ONCE)))
                        .forEach((day, fresh) -> {
                            compare(day, fresh).ifPresent(problems::add);
                            fresh.forEach(Io::discard);
                            progress.step();
                        });
            }
        }
        return problems;
    }

    private Map<LocalDate, List<Path>> compute(List<LocalDate> days) {
        Map<LocalDate, List<Path>> files = new TreeMap<>();
        days.forEach(day -> files.put(day, new ArrayList<>()));
        Computation computation = Computation.afresh(context, set, head);
        for (int shard = 0; shard < set.shardCount(); shard++) {
            computation.run(
                    days,
                    shard,
                    result -> requireNonNull(files.get(result.day())).add(result.file()));
        }
        return files;
    }

    private Optional<String> compare(LocalDate day, List<Path> fresh) {
        Snapshot.Version version =
                head.row(Table.SNAPSHOTS, set.name(), day).orElseThrow().current();
        if (fresh.stream().map(Digest::ofFile).toList().equals(DataFile.checksums(version.files()))) {
            return Optional.empty();
        }
        // A value's text spells out every bit of it.
        String published =
                "SELECT COLUMNS(*)::VARCHAR FROM " + new LakeTables(context.lake(), head).snapshot(version.files());
        String computed = "SELECT COLUMNS(*)::VARCHAR FROM " + Sql.parquet(fresh);
        long entities = Duck.of(context)
                .number("SELECT count(DISTINCT row(" + Sql.names(set.entity()) + ")) FROM ((" + published
                        + " EXCEPT ALL " + computed + ") UNION ALL (" + computed + " EXCEPT ALL " + published + "))");
        return entities == 0
                ? Optional.empty()
                : Optional.of(set.name() + " " + day + " v" + version.number()
                        + " differs from a fresh computation for " + Words.count(entities, "entity"));
    }
}
