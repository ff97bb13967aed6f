package subak.core.task;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.event.Level;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Removal;
import subak.core.lake.RunLog;
import subak.core.lake.View;
import subak.core.plan.Dates;

/** One task's work on one source or feature set, with its record in the run log and its notice of failure. */
final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

    private final Context context;
    private final Lake lake;
    private final String task;
    private final String dataset;
    private final String dates;
    private final String id = UUID.randomUUID().toString();
    private final Instant started;
    private final long startNanos = System.nanoTime();
    private @Nullable Failure failure;

    Attempt(Context context, String task, String dataset, Dates dates) {
        this.context = context;
        this.lake = context.lake();
        this.task = task;
        this.dataset = dataset;
        this.dates = dates.words();
        this.started = context.now();
    }

    boolean run(LongSupplier work) {
        MDC.setContextMap(
                dates.isEmpty()
                        ? Map.of("task", task, "dataset", dataset)
                        : Map.of("task", task, "dataset", dataset, "date", dates));
        try {
            // A lake that cannot be opened is left exactly as it is, without so much as a record of the try.
            long rows = runFrom(lake.head().number(), work);
            Exit exit = failure == null ? Exit.OK : failure.exit();
            LOG.atLevel(rows > 0 || failure != null ? Level.INFO : Level.DEBUG)
                    .log("{}, {} in {} ms", exit.status(), Words.count(rows, "row"), millis());
            record(exit.status(), rows, lake.lastSeen().number(), failure == null ? null : failure.getMessage());
            return failure == null;
        } catch (RuntimeException lakeOutOfReach) {
            failure = failure == null ? Failure.of(lakeOutOfReach) : failure;
            throw lakeOutOfReach;
        } finally {
            if (failure != null) {
                context.notifier().failed(task, dataset, dates, failure);
            }
            MDC.clear();
        }
    }

    private long runFrom(long manifest, LongSupplier work) {
        Runnable alive = () -> record(RunLog.RUNNING, 0, manifest, null);
        alive.run();
        try (Heartbeat heartbeat = new Heartbeat(RunLog.HEARTBEAT, alive)) {
            try {
                return work.getAsLong();
            } finally {
                new View(lake).refresh();
            }
        } catch (RuntimeException | Error e) {
            failure = overtakenByVacuum(Failure.of(e), manifest);
            context.report().fail(failure);
            return 0;
        }
    }

    private void record(String status, long rows, long manifest, @Nullable String error) {
        new RunLog(lake.store())
                .write(new RunLog.Run(id, task, dataset, dates, started, status, millis(), rows, manifest, error));
    }

    /** A file that vacuum took from under a slow task is no damage: the next try reads a newer manifest. */
    private Failure overtakenByVacuum(Failure met, long startedFrom) {
        return met.exit() != Exit.RETRY
                        && met.getMessage().contains(Layout.DATA)
                        && Removal.of(lake.lastSeen()).manifest() > startedFrom
                ? Failure.retry("vacuum removed files while this task ran; try again. It met: " + met.getMessage())
                : met;
    }

    private long millis() {
        return Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
    }
}
