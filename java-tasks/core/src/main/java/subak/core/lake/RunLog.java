package subak.core.lake;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.Exit;
import subak.core.Json;
import subak.core.store.Store;

/** A record of every task run. It lies outside the manifests, so that a run with nothing to do commits nothing. */
public record RunLog(Store store) {
    /** The status of a run that has not ended, or was killed. */
    public static final String RUNNING = "running";

    /** Never written: what a run is taken for once it has missed several heartbeats. */
    public static final String KILLED = "killed";

    /** How often a running task writes its record again, with the time that it has taken so far. */
    public static final Duration HEARTBEAT = Duration.ofSeconds(30);

    private static final Duration SILENT_WHEN_DEAD = HEARTBEAT.multipliedBy(4);

    /**
     * One task's work on one source or feature set.
     *
     * @param dates the DATES asked for, or empty
     * @param status {@link #RUNNING}, or an {@link Exit#status()}
     * @param manifest the newest manifest when it ended
     */
    public record Run(
            String id,
            String task,
            String dataset,
            String dates,
            Instant started,
            String status,
            long millis,
            long rows,
            long manifest,
            @Nullable String error) {
        /** The run as it stands at a time, which may be {@link #KILLED}. */
        public Run at(Instant now) {
            boolean silent = started.plusMillis(millis).plus(SILENT_WHEN_DEAD).isBefore(now);
            return status.equals(RUNNING) && silent
                    ? new Run(id, task, dataset, dates, started, KILLED, millis, rows, manifest, error)
                    : this;
        }

        public boolean hasFailed() {
            return !status.equals(Exit.OK.status()) && !status.equals(RUNNING);
        }
    }

    public void write(Run run) {
        store.replace(prefix(run.started()) + "-" + run.id() + ".json", Json.bytes(run));
    }

    /** The paths of the runs that started at or after a time, oldest first. */
    public List<String> since(Instant time) {
        return store.list(Layout.RUNS, prefix(time)).stream()
                .map(Store.Entry::path)
                .toList();
    }

    public Optional<Run> read(String path) {
        return store.read(path).flatMap(bytes -> Json.parse(bytes, Run.class));
    }

    private static String prefix(Instant time) {
        LocalDateTime utc = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        return Layout.RUNS + "/" + utc.toLocalDate() + "/"
                + DateTimeFormatter.ofPattern("HHmmss.SSSSSS", Locale.ROOT).format(utc);
    }
}
