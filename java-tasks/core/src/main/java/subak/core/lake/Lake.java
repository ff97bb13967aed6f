package subak.core.lake;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Json;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.store.Store;

/** A lake's numbered manifests, and the one way to make the next. */
public final class Lake {
    private static final int MOST_RACES = 50;
    private static final int RECENT = 4;
    private static final Pattern MANIFEST_NAME = Pattern.compile(Layout.MANIFESTS + "/(\\d{12})\\.jsonl");

    private final Store store;
    private final Clock clock;
    private final Checkpoints checkpoints;
    private final NavigableMap<Long, Manifest> recent = new TreeMap<>();
    private Manifest head = Manifest.EMPTY;

    public Lake(Store store, Clock clock) {
        this.store = store;
        this.clock = clock;
        this.checkpoints = new Checkpoints(store);
    }

    public Store store() {
        return store;
    }

    /** The newest manifest, as the store has it now. */
    public synchronized Manifest head() {
        // A folder of years of manifests is slow to list, so that is done to open the lake and before each commit.
        boolean unmoved = head.number() > 0
                && store.stat(Layout.manifest(head.number() + 1)).isEmpty();
        return unmoved ? head : listedHead();
    }

    private Manifest listedHead() {
        long known = head.number() > 0 ? head.number() : shown();
        // Listing, unlike asking for the next number, sees past a manifest that has been lost.
        long newest = known;
        for (Store.Entry entry : store.list(Layout.MANIFESTS, Layout.manifest(known))) {
            Matcher name = MANIFEST_NAME.matcher(entry.path());
            if (name.matches()) {
                newest = Long.parseLong(name.group(1));
            }
        }
        head = load(newest);
        return head;
    }

    /** The manifest that the view last showed, or zero. It was durable by then, so no older one can be the newest. */
    long shown() {
        return store.read(Layout.SHOWN)
                .flatMap(bytes -> Json.parse(bytes, Long.class))
                .orElse(0L);
    }

    /** The newest manifest that this process has read or written. */
    public synchronized Manifest lastSeen() {
        return head;
    }

    public synchronized Manifest manifest(long number) {
        if (number < 0 || (number > head.number() && number > head().number())) {
            throw Failure.usage("there is no manifest " + number + "; the newest is " + head.number());
        }
        return load(number);
    }

    /** The manifest that a user names: by its number, by a pin, or by nothing for the newest. */
    public Manifest named(@Nullable String name) {
        Manifest newest = head();
        if (name == null) {
            return newest;
        }
        if (name.matches("\\d{1,18}")) {
            return manifest(Long.parseLong(name));
        }
        return manifest(newest.row(Table.PINS, name)
                .orElseThrow(() -> Failure.usage(Words.unknown("pin", name, newest.names(Table.PINS))))
                .manifest());
    }

    /** What one manifest changed. */
    public Commit commitOf(long number) {
        String path = Layout.manifest(number);
        byte[] bytes = store.read(path).orElseThrow(() -> CommitFile.damaged(store.location(path), "it is missing"));
        return CommitFile.read(bytes, number, store.location(path));
    }

    /** What each manifest after {@code from} changed, up to {@code through}. A few are fetched at a time. */
    public Iterable<Commit> commits(long from, long through) {
        return () -> new Iterator<>() {
            private final Deque<Commit> fetched = new ArrayDeque<>();
            private long given = from;

            @Override
            public boolean hasNext() {
                return given < through;
            }

            @Override
            public Commit next() {
                if (fetched.isEmpty()) {
                    List<Long> numbers = LongStream.rangeClosed(given + 1, Math.min(through, given + Checkpoints.EVERY))
                            .boxed()
                            .toList();
                    fetched.addAll(Parallel.map(Store.REQUESTS_AT_ONCE, numbers, Lake.this::commitOf));
                }
                given++;
                return fetched.remove();
            }
        };
    }

    /**
     * Makes the next manifest, unless {@code change} changes nothing. After a lost race {@code change} is called again
     * with the rival's manifest, so it must decide from that alone, and throw if its work no longer applies.
     */
    public synchronized Manifest commit(String task, BiConsumer<Manifest, Commit> change) {
        for (int race = 0; race < MOST_RACES; race++) {
            Manifest base = listedHead();
            Instant time = Collections.max(List.of(clock.instant().truncatedTo(ChronoUnit.MICROS), base.time()));
            Commit commit = new Commit(
                    new Commit.Header(base.number() + 1, UUID.randomUUID().toString(), time, task));
            change.accept(base, commit);
            if (commit.changes.isEmpty()) {
                return base;
            }
            if (base.number() == 0) {
                requireNoFilesOfOthers();
            }
            RemovedFiles.refuse(this, base, commit);
            if (won(commit)) {
                head = remember(base.after(commit));
                checkpoints.writeIfDue(head);
                return head;
            }
        }
        throw Failure.retry("other writers won " + MOST_RACES + " races to commit; try again");
    }

    /** Moves a finished local file into a folder of the lake, under a new name. */
    public DataFile add(String folder, String extension, Path local, long rows) {
        DataFile file = new DataFile(
                folder + "/" + UUID.randomUUID() + "." + extension,
                Io.get(() -> Files.size(local)),
                Digest.ofFile(local),
                rows,
                null);
        store.upload(file.path(), local);
        return file;
    }

    public Path local(DataFile file) {
        return local(List.of(file)).get(0);
    }

    public List<Path> local(List<DataFile> files) {
        try {
            List<Path> paths = store.local(files.stream().map(DataFile::path).toList());
            for (int index = 0; index < files.size(); index++) {
                DataFile file = files.get(index);
                Path path = paths.get(index);
                long bytes = Io.get(() -> Files.size(path));
                if (bytes != file.bytes()) {
                    throw Failure.refused(
                            store.location(file.path()) + " is damaged: it has " + Words.count(bytes, "byte")
                                    + " instead of " + Words.number(file.bytes()) + ". " + RemovedFiles.RESTORE);
                }
            }
            return paths;
        } catch (UncheckedIOException | Failure e) {
            if (e.getCause() instanceof NoSuchFileException) {
                requirePresent(files);
            }
            throw e;
        }
    }

    /** Refuses files that are gone, and says whether {@code vacuum} took them. */
    public void requirePresent(List<DataFile> files) {
        RemovedFiles.firstMissing(store, files).ifPresent(file -> {
            throw RemovedFiles.explain(this, file);
        });
    }

    /** The view would remove or overwrite them. Those that a rival has shown come after its first commit. */
    private void requireNoFilesOfOthers() {
        List<String> present = new View(this).present();
        if (!present.isEmpty() && store.stat(Layout.manifest(1)).isEmpty()) {
            throw Failure.usage(
                    "a new lake needs events/ and features/ to itself, but " + store.location(present.get(0))
                            + " is there already; set lake to another place, or move those folders away");
        }
    }

    /** A reply can be lost, and a retried write can collide with itself, so only the file can say who won. */
    private boolean won(Commit commit) {
        String path = Layout.manifest(commit.number());
        byte[] bytes = CommitFile.write(commit);
        try {
            if (store.create(path, bytes)) {
                return true;
            }
        } catch (UncheckedIOException unknown) {
            // Asking again makes the file durable if the first request made it but did not finish.
            if (store.create(path, bytes)) {
                return true;
            }
        }
        return store.read(path).filter(found -> Arrays.equals(found, bytes)).isPresent();
    }

    private Manifest load(long number) {
        Map.Entry<Long, Manifest> nearest = recent.floorEntry(number);
        Manifest manifest = nearest == null ? Manifest.EMPTY : nearest.getValue();
        if (number - manifest.number() >= Checkpoints.EVERY) {
            manifest = checkpoints.between(manifest, number);
        }
        for (Commit commit : commits(manifest.number(), number)) {
            manifest = manifest.after(commit);
        }
        return remember(manifest);
    }

    private Manifest remember(Manifest manifest) {
        if (!recent.containsKey(manifest.number()) && recent.size() == RECENT) {
            recent.pollFirstEntry();
        }
        recent.put(manifest.number(), manifest);
        return manifest;
    }
}
