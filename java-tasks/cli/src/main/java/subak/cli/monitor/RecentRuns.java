package subak.cli.monitor;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import subak.core.Parallel;
import subak.core.lake.RunLog;
import subak.core.store.Store;
import subak.core.task.Context;

/** Reads the newest end of the run log, without listing the years before it. */
public final class RecentRuns {
    private static final int[] DAYS_BACK = {2, 8, 32, 400};

    private RecentRuns() {}

    /** Up to {@code most} of the wanted runs, newest first. */
    public static List<RunLog.Run> read(Context context, int most, Predicate<RunLog.Run> wanted) {
        RunLog log = new RunLog(context.lake().store());
        List<RunLog.Run> runs = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int step = 0; step <= DAYS_BACK.length && runs.size() < most; step++) {
            Instant since =
                    step < DAYS_BACK.length ? context.now().minus(Duration.ofDays(DAYS_BACK[step])) : Instant.EPOCH;
            List<String> paths = log.since(since).stream()
                    .filter(seen::add)
                    .sorted(Comparator.reverseOrder())
                    .toList();
            for (int start = 0; start < paths.size() && runs.size() < most; start += most) {
                List<String> some = paths.subList(start, start + Math.min(most, paths.size() - start));
                Parallel.map(Store.REQUESTS_AT_ONCE, some, log::read)
                        .forEach(run -> run.map(found -> found.at(context.now()))
                                .filter(wanted)
                                .ifPresent(runs::add));
            }
        }
        return runs.stream().limit(most).toList();
    }
}
