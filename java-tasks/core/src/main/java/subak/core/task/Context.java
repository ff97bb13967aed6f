package subak.core.task;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Io;
import subak.core.lake.Lake;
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
        String location = project.lake().fill(environment.variables());
        if (location.matches("(?s)\\s*|[~$].*")
                || Files.isRegularFile(project.folder().resolve(location))) {
            throw project.lake()
                    .place()
                    .error("lake needs a folder or s3://bucket/prefix, with variables written as ${HOME}; found '"
                            + location + "'");
        }
        Store store = Store.open(location, project.folder(), environment.variables());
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
        // Other users of the machine may be kept out of the lake, and so must not see its rows here.
        return newPath(
                temporaryFolder(),
                extension,
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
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
        return new Attempt(this, task, dataset, dates).run(work);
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

    private static Path newPath(Path folder, String extension, FileAttribute<?>... ofFolder) {
        return Io.get(() -> Files.createDirectories(folder, ofFolder)).resolve(UUID.randomUUID() + "." + extension);
    }
}
