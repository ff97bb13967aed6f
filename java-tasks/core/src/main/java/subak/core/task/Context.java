package subak.core.task;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Removal;
import subak.core.lake.RunLog;
import subak.core.lake.View;
import subak.core.notify.Notifier;
import subak.core.plan.Dates;
import subak.core.project.Project;
import subak.core.store.Store;

/** What the tasks of one command share: the project, its lake, the report, and things that are costly to open. */
public final class Context implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Context.class);

    private final Project project;
    private final Lake lake;
    private final Environment environment;
    private final Resources resources;
    private final Report report;
    private final String id = "subak-" + UUID.randomUUID();
    private final Map<Class<?>, AutoCloseable> shared = new LinkedHashMap<>();
    private final Thread cleanUpOnSignal = new Thread(this::discardFiles);

    public Context(Project project, Environment environment, Resources resources, Report report) {
        this.project = project;
        this.environment = environment;
        this.resources = resources;
        this.report = report;
        Store store =
                Store.open(project.lake().fill(environment.variables()), project.folder(), environment.variables());
        this.lake = new Lake(environment.wrapStore().apply(store), environment.clock());
        Runtime.getRuntime().addShutdownHook(cleanUpOnSignal);
    }

    public Project project() {
        return project;
    }

    public Lake lake() {
        return lake;
    }

    public Environment environment() {
        return environment;
    }

    public Resources resources() {
        return resources;
    }

    public Report report() {
        return report;
    }

    public Notifier notifier() {
        return new Notifier(project, environment.variables());
    }

    public Instant now() {
        return environment.clock().instant().truncatedTo(ChronoUnit.MICROS);
    }

    public Progress progress(String label, long steps) {
        return new Progress(environment, label, steps);
    }

    /** A new path for a file that is meant for the lake. What is left there goes when the command ends. */
    public Path scratchFile(String extension) {
        return newPath(lake.store().scratch().resolve(id), extension);
    }

    /** Like {@link #scratchFile}, but outside the lake, which may be read-only. */
    public Path temporaryFile(String extension) {
        return newPath(temporaryFolder(), extension);
    }

    /** One instance of a type for the whole command, opened on first use and closed at the end. */
    public synchronized <T extends AutoCloseable> T shared(Class<T> type, Supplier<T> open) {
        if (!shared.containsKey(type)) {
            shared.put(type, open.get());
        }
        return type.cast(requireNonNull(shared.get(type)));
    }

    /**
     * Runs one task on one source or feature set, records it in the run log, and brings the view up to date. A failure
     * goes into the report, so that other datasets can go on.
     *
     * @param work gives the number of rows that it handled
     * @return whether it succeeded
     */
    public boolean attempt(String task, String dataset, Dates dates, LongSupplier work) {
        String asked = dates.equals(Dates.UNSTATED)
                ? ""
                : dates.key().replaceFirst("^(.*)_\\1$", "$1").replace("_", " to ");
        String runId = UUID.randomUUID().toString();
        Instant started = now();
        long startNanos = System.nanoTime();
        RunLog log = new RunLog(lake.store());
        MDC.setContextMap(
                asked.isEmpty()
                        ? Map.of("task", task, "dataset", dataset)
                        : Map.of("task", task, "dataset", dataset, "date", asked));
        Failure failure = null;
        try {
            // A lake that cannot be opened is left exactly as it is, without so much as a record of the try.
            lake.head();
            long manifest = lake.lastSeen().number();
            LongConsumer alive = millis -> log.write(
                    new RunLog.Run(runId, task, dataset, asked, started, RunLog.RUNNING, millis, 0, manifest, null));
            alive.accept(0);
            long rows = 0;
            try (Heartbeat heartbeat = new Heartbeat(RunLog.HEARTBEAT, () -> alive.accept(millisSince(startNanos)))) {
                try {
                    rows = work.getAsLong();
                } finally {
                    new View(lake).refresh();
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                failure = overtakenByVacuum(Failure.of(e), manifest);
                report.fail(failure);
            }
            long millis = millisSince(startNanos);
            Exit exit = failure == null ? Exit.OK : failure.exit();
            RunLog.Run run = new RunLog.Run(
                    runId,
                    task,
                    dataset,
                    asked,
                    started,
                    exit.status(),
                    millis,
                    rows,
                    lake.lastSeen().number(),
                    failure == null ? null : failure.getMessage());
            LOG.atLevel(rows > 0 || failure != null ? org.slf4j.event.Level.INFO : org.slf4j.event.Level.DEBUG)
                    .log("{}, {} in {} ms", exit.status(), Words.count(rows, "row"), millis);
            log.write(run);
            return failure == null;
        } catch (RuntimeException lakeOutOfReach) {
            failure = failure == null ? Failure.of(lakeOutOfReach) : failure;
            throw lakeOutOfReach;
        } finally {
            if (failure != null) {
                notifier().failed(task, dataset, asked, failure);
            }
            MDC.clear();
        }
    }

    @Override
    public void close() {
        try {
            for (AutoCloseable resource : shared.values()) {
                resource.close();
            }
        } catch (Exception e) {
            throw Failure.of(e);
        } finally {
            discardFiles();
            lake.store().close();
            try {
                Runtime.getRuntime().removeShutdownHook(cleanUpOnSignal);
            } catch (IllegalStateException stopping) {
                LOG.debug("stopped by a signal");
            }
        }
    }

    /** A file that vacuum took from under a slow task is no damage: the next try reads a newer manifest. */
    private Failure overtakenByVacuum(Failure failure, long startedFrom) {
        return failure.exit() != Exit.RETRY
                        && failure.getMessage().contains(Layout.DATA)
                        && Removal.of(lake.lastSeen()).manifest() > startedFrom
                ? Failure.retry("vacuum removed files while this task ran; try again. It met: " + failure.getMessage())
                : failure;
    }

    private static long millisSince(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos).toMillis();
    }

    /** Where each command makes the folder for its {@link #temporaryFile}s. */
    public Path systemTemporaryFolder() {
        return Path.of(environment.variables().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir")));
    }

    private Path temporaryFolder() {
        return systemTemporaryFolder().resolve(id);
    }

    private void discardFiles() {
        Io.discard(lake.store().scratch().resolve(id));
        Io.discard(temporaryFolder());
    }

    private static Path newPath(Path folder, String extension) {
        return Io.get(() -> Files.createDirectories(folder)).resolve(UUID.randomUUID() + "." + extension);
    }
}
