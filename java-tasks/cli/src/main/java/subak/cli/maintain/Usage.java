package subak.cli.maintain;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import subak.core.lake.Checkpoints;
import subak.core.lake.Commit;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Pin;
import subak.core.lake.Row;
import subak.core.store.Store;

/** Which data files a lake's manifests have ever named, and which of those they still need. */
final class Usage {
    private final Lake lake;
    private final Set<String> committed = new HashSet<>();
    private final Set<String> needed = new HashSet<>();
    private final Set<Long> pinned = new TreeSet<>();
    private long oldestKept;
    private long read;

    /** Reads every manifest, so that it fails if any is unreadable. What was in use at any time since the cutoff is needed. */
    Usage(Lake lake, Instant cutoff) {
        this.lake = lake;
        read = lake.head().number();
        for (Commit commit : lake.commits(0, read)) {
            commit.rows().flatMap(row -> row.holds().stream()).forEach(file -> committed.add(file.path()));
            if (commit.time().isAfter(cutoff)) {
                need(commit.rows());
            } else {
                oldestKept = commit.number();
            }
        }
        need(lake.manifest(oldestKept).rows());
    }

    /** Takes in what rivals have committed meanwhile. */
    void catchUp(Manifest newest) {
        lake.commits(read, newest.number()).forEach(commit -> need(commit.rows()));
        read = newest.number();
    }

    boolean wasCommitted(String path) {
        return committed.contains(path);
    }

    boolean needs(String path) {
        return needed.contains(path);
    }

    List<Store.Entry> supersededCheckpoints() {
        return new Checkpoints(lake.store()).superseded(oldestKept, pinned);
    }

    private void need(Stream<Row> rows) {
        rows.forEach(row -> {
            row.holds().forEach(file -> needed.add(file.path()));
            if (row instanceof Pin pin && pinned.add(pin.manifest())) {
                lake.manifest(pin.manifest()).files().forEach(file -> needed.add(file.path()));
            }
        });
    }
}
