package subak.cli.maintain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import subak.core.Io;
import subak.core.Parallel;
import subak.core.lake.Commit;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.Manifest;
import subak.core.lake.Removal;
import subak.core.lake.Table;
import subak.core.lake.View;
import subak.core.plan.Tidying;
import subak.core.store.Leftovers;
import subak.core.store.Store;
import subak.core.task.Context;

/** Finds what nothing needs, and removes it. Any task, and another vacuum, may run at the same time. */
final class Vacuum {
    private static final String TASK = "vacuum";
    private static final Pattern DATA_FILE = Pattern.compile(
            Layout.DATA
                    + "/(deliveries|batches|events|features)/([^/.][^/]*/)+\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.[^/]*");

    private final Lake lake;
    private final Store store;
    private final Usage usage;
    private final Tidying tidying;
    private final List<Store.Entry> checkpoints;
    private final List<Store.Entry> data;
    private final List<Item> leftovers;

    /** Something that goes. */
    record Item(String kind, String location, long bytes) {}

    /** Only looks. */
    Vacuum(Context context, Duration keep) {
        lake = context.lake();
        store = lake.store();
        // What no manifest names yet may be the work of a task that is still running.
        Instant abandoned = context.now().minus(Collections.max(List.of(keep, Leftovers.ABANDONED)));
        usage = new Usage(lake, context.now().minus(keep));
        tidying = Tidying.before(abandoned, store);
        checkpoints = usage.supersededCheckpoints();
        Set<String> listed = new HashSet<>(Removal.of(lake.lastSeen()).files());
        // With no manifest at all, the files may be those of a lake whose manifests were lost.
        data = new ArrayList<>(lake.lastSeen().number() == 0 ? List.of() : store.list(Layout.DATA));
        data.removeIf(entry -> !DATA_FILE.matcher(entry.path()).matches()
                || usage.needs(entry.path())
                || !(listed.contains(entry.path())
                        || usage.wasCommitted(entry.path())
                        || (entry.modified().isBefore(abandoned)
                                && !tidying.awaited().contains(entry.path()))));
        Stream<Path> own = Stream.concat(
                Stream.of(store.scratch()),
                Leftovers.children(store.cache()).stream().filter(Files::isDirectory));
        leftovers = Stream.concat(
                        own.flatMap(folder -> Leftovers.in(folder).stream()),
                        Leftovers.inShared(context.systemTemporaryFolder()).stream())
                .map(path -> new Item("leftover", path.toString(), Leftovers.bytes(path)))
                .toList();
    }

    List<Item> items() {
        List<Item> items = new ArrayList<>();
        data.forEach(entry -> items.add(item("data file", entry)));
        tidying.records().forEach(entry -> items.add(item("working file", entry)));
        checkpoints.forEach(entry -> items.add(item("checkpoint", entry)));
        items.addAll(leftovers);
        return items;
    }

    void carryOut() {
        // These need no room on the disk, and may make the room that a commit needs.
        leftovers.forEach(item -> Io.discard(Path.of(item.location())));
        // A candidate's record goes before its file, so that no task is led to a file that is gone.
        tidying.carryOut(store);
        delete(checkpoints.stream().map(Store.Entry::path).toList());
        Set<String> doomed =
                new TreeSet<>(Removal.of(lake.commit(TASK, this::list)).files());
        delete(doomed.stream().filter(DATA_FILE.asMatchPredicate()).toList());
        lake.commit(TASK, (base, commit) -> {
            Removal removal = Removal.of(base);
            List<String> left = removal.files().stream()
                    .filter(path -> !doomed.contains(path))
                    .toList();
            if (!left.equals(removal.files())) {
                commit.put(Table.REMOVALS, Removal.NAME, new Removal(removal.manifest(), left));
            }
        });
        new View(lake).refresh();
    }

    /** The list of a vacuum that was killed, or is still at work, is taken over. */
    private void list(Manifest base, Commit commit) {
        usage.catchUp(base);
        data.removeIf(entry -> usage.needs(entry.path()));
        Set<String> files = new TreeSet<>(Removal.of(base).files());
        if (files.addAll(data.stream().map(Store.Entry::path).toList())) {
            commit.put(Table.REMOVALS, Removal.NAME, new Removal(commit.number(), List.copyOf(files)));
        } else if (!files.isEmpty()) {
            // Its maker may have been killed before the list was durable.
            store.settle(Layout.MANIFESTS);
        }
    }

    private void delete(List<String> paths) {
        Parallel.forEach(Store.REQUESTS_AT_ONCE, paths, store::delete);
    }

    private Item item(String kind, Store.Entry entry) {
        return new Item(kind, store.location(entry.path()), entry.bytes());
    }
}
