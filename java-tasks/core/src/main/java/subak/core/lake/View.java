package subak.core.lake;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.store.Store;

/**
 * Keeps {@code events/} and {@code features/} showing the newest manifest.
 *
 * <p>A marker says which manifest they show. A writer also leaves a note of where it started until it has finished,
 * because one that is slow can put back an old file after a rival moved the marker, and then be killed.
 */
public final class View {
    private static final String NOTES = Layout.VIEW + "/updating";
    private static final Pattern NOTE = Pattern.compile(NOTES + "/(\\d{1,18})-.*");

    /** No writer is this slow, so an older note is a dead one's. */
    private static final Duration ABANDONED = Duration.ofHours(6);

    private final Lake lake;
    private final Store store;

    public View(Lake lake) {
        this.lake = lake;
        this.store = lake.store();
    }

    /** Brings the view up to date, and finishes whatever a crashed writer left. */
    public void refresh() {
        List<Store.Entry> notes = store.list(NOTES);
        long from = surelyShown(notes);
        if (from < lake.head().number()) {
            update(from);
        }
        Instant cutoff = Instant.now().minus(ABANDONED);
        notes.stream().filter(note -> note.modified().isBefore(cutoff)).forEach(note -> store.delete(note.path()));
    }

    /** Whether a writer has yet to finish showing this manifest, or was killed before it had. */
    public boolean isBehind(Manifest manifest) {
        return surelyShown(store.list(NOTES)) < manifest.number();
    }

    /** Makes every file of the view anew, whatever has happened to it. */
    public void rebuild() {
        update(0);
    }

    /** The files that a manifest shows, by their path in the view. */
    public static Map<String, DataFile> of(Manifest manifest) {
        Map<String, DataFile> shown = new TreeMap<>();
        for (String source : manifest.names(Table.PARTITIONS)) {
            manifest.rows(Table.PARTITIONS, source).values().forEach(partition -> show(partition.files(), shown));
        }
        for (String set : manifest.names(Table.SNAPSHOTS)) {
            manifest.rows(Table.SNAPSHOTS, set)
                    .values()
                    .forEach(snapshot -> show(snapshot.current().files(), shown));
        }
        return shown;
    }

    /** The files in the view's folders that have a name that Subak gives. */
    public List<String> present() {
        return Stream.of(Layout.EVENTS, Layout.FEATURES)
                .flatMap(folder -> store.list(folder).stream())
                .map(Store.Entry::path)
                .filter(path -> path.matches(".*_date=[-+\\d]+/part-\\d+\\.parquet"))
                .toList();
    }

    private long surelyShown(List<Store.Entry> notes) {
        long shown = lake.shown();
        for (Store.Entry note : notes) {
            Matcher name = NOTE.matcher(note.path());
            if (name.matches()) {
                shown = Math.min(shown, Long.parseLong(name.group(1)));
            }
        }
        return shown;
    }

    private void update(long from) {
        String note = NOTES + "/" + from + "-" + UUID.randomUUID();
        store.create(note, new byte[0]);
        long shown = from;
        for (Manifest head = lake.head(); shown < head.number(); head = lake.head()) {
            // A power cut must not take away a manifest that the view already shows.
            store.settle(Layout.MANIFESTS);
            Set<String> touched = shown == 0 ? new TreeSet<>(present()) : touched(shown, head);
            Map<String, DataFile> wanted = of(head);
            if (shown > 0) {
                wanted.keySet().retainAll(touched);
            }
            // Obsolete files go first, so that a row that moved is never seen twice.
            touched.removeAll(wanted.keySet());
            Parallel.forEach(Store.REQUESTS_AT_ONCE, List.copyOf(touched), store::delete);
            Parallel.forEach(
                    Store.REQUESTS_AT_ONCE,
                    List.copyOf(wanted.values()),
                    file -> store.link(file.path(), Layout.view(file)));
            shown = head.number();
            store.replace(Layout.SHOWN, Json.bytes(shown));
        }
        store.delete(note);
    }

    /** Every path that changed at any step, since a crashed writer may have shown any of the manifests between. */
    private Set<String> touched(long from, Manifest head) {
        Map<String, DataFile> touched = new TreeMap<>();
        Manifest before = lake.manifest(from);
        for (Commit commit : lake.commits(from, head.number())) {
            Manifest after = before.after(commit);
            changed(Table.PARTITIONS, Partition::files, commit, before, after, touched);
            changed(Table.SNAPSHOTS, snapshot -> snapshot.current().files(), commit, before, after, touched);
            before = after;
        }
        return touched.keySet();
    }

    private static <V extends Row> void changed(
            Table<LocalDate, V> table,
            Function<V, List<DataFile>> files,
            Commit commit,
            Manifest before,
            Manifest after,
            Map<String, DataFile> touched) {
        commit.keys(table)
                .forEach((name, days) -> days.forEach(day -> {
                    List<DataFile> old = before.row(table, name, day).map(files).orElse(List.of());
                    List<DataFile> now = after.row(table, name, day).map(files).orElse(List.of());
                    if (!old.equals(now)) {
                        show(old, touched);
                        show(now, touched);
                    }
                }));
    }

    private static void show(List<DataFile> files, Map<String, DataFile> shown) {
        files.forEach(file -> shown.put(Layout.view(file), file));
    }
}
