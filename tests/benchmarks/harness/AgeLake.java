import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import subak.core.Exit;
import subak.core.lake.Lake;
import subak.core.lake.Pin;
import subak.core.lake.RunLog;
import subak.core.lake.Table;
import subak.core.store.Store;

/** Takes a lake to MANIFESTS manifests by renewing one pin, and logs a run of each task on DAYS past days. */
public final class AgeLake {
    public static void main(String[] arguments) {
        try (Store store = Store.open(arguments[0], Path.of(""), Map.of())) {
            Lake lake = new Lake(store, Clock.systemUTC());
            while (lake.head().number() < Long.parseLong(arguments[1])) {
                lake.commit("pin", (base, commit) -> commit.put(Table.PINS, "newest", new Pin(base.number(), commit.time())));
            }
            RunLog log = new RunLog(store);
            for (int ago = Integer.parseInt(arguments[2]); ago > 0; ago--) {
                Instant started = Instant.now().minus(Duration.ofDays(ago));
                for (String task : List.of("extract", "merge-partition", "compute-features", "validate", "publish-manifest")) {
                    String dataset = task.equals("extract") || task.equals("merge-partition") ? "activity" : "profile";
                    String id = UUID.randomUUID().toString();
                    log.write(new RunLog.Run(id, task, dataset, "", started, Exit.OK.status(), 500, 20, 1, null));
                }
            }
        }
    }
}
