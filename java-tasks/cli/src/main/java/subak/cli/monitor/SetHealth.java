package subak.cli.monitor;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.plan.Dates;
import subak.core.plan.Fingerprints;
import subak.core.plan.Planner;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.project.FeatureSet;
import subak.core.store.Store;
import subak.core.task.Context;

/**
 * Which snapshots of a feature set are not as they should be.
 *
 * @param missing the days with no snapshot that a run with no dates would make
 * @param failed the missing or stale days whose candidate failed its checks
 * @param frozen the days that late data would have changed, but for {@code late_data: freeze}
 */
public record SetHealth(
        String name,
        int snapshots,
        @Nullable LocalDate newest,
        int restated,
        List<LocalDate> missing,
        List<LocalDate> stale,
        List<LocalDate> failed,
        List<LocalDate> frozen) {

    static SetHealth of(Context context, FeatureSet set, Manifest manifest, List<Problem> problems) {
        NavigableMap<LocalDate, Snapshot> snapshots = manifest.rows(Table.SNAPSHOTS, set.name());
        Planner planner = new Planner(set, manifest);
        List<LocalDate> missing = expected(planner, set, manifest, context.now(), problems).stream()
                .filter(day -> !snapshots.containsKey(day))
                .toList();
        List<LocalDate> stale = planner.stale();

        Workbench bench = new Workbench(context.lake().store(), set.name());
        Fingerprints fingerprints = new Fingerprints(set, manifest);
        List<LocalDate> due =
                Stream.concat(missing.stream(), stale.stream()).sorted().toList();
        List<LocalDate> failed = Parallel.map(Store.REQUESTS_AT_ONCE, due, bench::verdict).stream()
                .flatMap(Optional::stream)
                .filter(verdict -> !verdict.passed())
                .map(Verdict::due)
                .filter(judged -> judged.fingerprint().equals(fingerprints.of(judged.day())))
                .map(Planner.Due::day)
                .toList();

        if (!missing.isEmpty()) {
            Dates range = Dates.between(missing.get(0), missing.get(missing.size() - 1));
            problems.add(problem(set, "missing", missing, "subak run" + range.arguments()));
        }
        if (!stale.isEmpty()) {
            LocalDate last = stale.get(stale.size() - 1);
            problems.add(problem(set, "stale", stale, "subak run --date " + last));
        }
        return new SetHealth(
                set.name(),
                snapshots.size(),
                snapshots.isEmpty() ? null : snapshots.lastKey(),
                (int) snapshots.values().stream()
                        .filter(snapshot -> snapshot.current().number() > 1)
                        .count(),
                missing,
                stale,
                failed,
                snapshots.keySet().stream()
                        .filter(day -> planner.isFrozen(day) && !planner.isCurrent(day))
                        .toList());
    }

    /** Where that is more than a run with no dates takes on, only the gaps between snapshots count. */
    private static List<LocalDate> expected(
            Planner planner, FeatureSet set, Manifest manifest, Instant now, List<Problem> problems) {
        try {
            return planner.selected(Dates.UNSTATED, now);
        } catch (Failure tooMany) {
            NavigableMap<LocalDate, Snapshot> snapshots = manifest.rows(Table.SNAPSHOTS, set.name());
            if (snapshots.isEmpty()) {
                problems.add(new Problem(
                        Level.WARN, set.name(), "missing", tooMany.getMessage(), "subak run --date latest"));
                return List.of();
            }
            return snapshots.firstKey().datesUntil(snapshots.lastKey()).toList();
        }
    }

    private static Problem problem(FeatureSet set, String kind, List<LocalDate> days, String fix) {
        String message = Words.count(days.size(), kind + " snapshot") + ": " + Words.someDays(days);
        return new Problem(Level.WARN, set.name(), kind, message, fix);
    }
}
