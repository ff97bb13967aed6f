package subak.extract.inbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Io;
import subak.core.store.Store;
import subak.core.task.Context;
import subak.extract.read.InputFile;

/** The files that globs match, wherever they lie. */
public final class Inbox implements AutoCloseable {
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is)(.*/)?(\\.|~\\$).*|.*\\.(tmp|part|crdownload)|(.*/)?_SUCCESS");

    private final Context context;
    private final Map<String, Store> buckets = new ConcurrentHashMap<>();

    /**
     * A file as it was listed.
     *
     * @param path what its delivery is called
     * @param stamp differs once the file has changed, unless that was within a tick of {@code changed}
     */
    public record Item(String path, Glob glob, long bytes, String stamp, Instant changed) {
        String below() {
            return path.substring(glob.prefix().length());
        }
    }

    /** A file as it was at one moment, in the lake's scratch folder. Its checksum may still be under way. */
    public record Copy(Path local, long bytes, CompletableFuture<String> summing) {
        public static Copy of(Path local) {
            return new Copy(
                    local, Io.get(() -> Files.size(local)), CompletableFuture.completedFuture(Digest.ofFile(local)));
        }

        public String sha256() {
            try {
                return summing.join();
            } catch (CompletionException e) {
                throw Failure.of(requireNonNull(e.getCause()));
            }
        }
    }

    private Inbox(Context context) {
        this.context = context;
    }

    public static Inbox of(Context context) {
        return context.shared(Inbox.class, () -> new Inbox(context));
    }

    /** A file that several globs match belongs to the first. */
    public List<Item> list(List<Glob> globs) {
        Map<String, Item> items = new HashMap<>();
        for (Glob glob : globs) {
            (glob.isRemote() ? listBucket(glob) : listFolder(glob))
                    .forEach(item -> items.putIfAbsent(item.path(), item));
        }
        return List.copyOf(items.values());
    }

    /** The one file at a location, whose name holds no wildcards. */
    public Optional<Item> find(String location) {
        int slash = location.lastIndexOf('/') + 1;
        Glob glob = Glob.exactly(
                location.substring(0, slash),
                location.substring(slash),
                context.project().folder());
        return stat(glob, location.substring(slash));
    }

    /** The file on this machine's disk: itself, or a download that lasts as long as the command. */
    public Path local(Item item) {
        return item.glob().isRemote()
                ? bucket(item.glob()).local(item.below())
                : Path.of(item.glob().base(), item.below());
    }

    /** Empty if the file changed or went meanwhile. */
    public Optional<String> checksum(Item item) {
        return whileUnchanged(item, () -> Digest.ofFile(local(item)));
    }

    /** Empty if the file changed or went meanwhile. */
    public Optional<Copy> copy(Item listed) {
        // A file that grows all day would hardly ever be as it was listed.
        return (listed.glob().isRemote() ? Optional.of(listed) : stat(listed.glob(), listed.below()))
                .flatMap(this::copyAsStamped);
    }

    private Optional<Copy> copyAsStamped(Item item) {
        Path target = context.scratchFile(InputFile.extension(item.path()));
        return whileUnchanged(item, () -> Copier.copy(local(item), target));
    }

    @Override
    public void close() {
        buckets.values().forEach(Store::close);
    }

    private <T> Optional<T> whileUnchanged(Item item, Io.Query<T> read) {
        BooleanSupplier unchanged = () -> stat(item.glob(), item.below())
                .filter(now -> now.stamp().equals(item.stamp()))
                .isPresent();
        try {
            T result = Io.get(read);
            return unchanged.getAsBoolean() ? Optional.of(result) : Optional.empty();
        } catch (UncheckedIOException e) {
            if (unchanged.getAsBoolean()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Optional<Item> stat(Glob glob, String below) {
        if (glob.isRemote()) {
            return bucket(glob).stat(below).map(entry -> item(glob, entry));
        }
        return Io.ifPresent(() -> Files.readAttributes(
                        Path.of(glob.base(), below), "unix:size,lastModifiedTime,ctime,ino,isRegularFile"))
                .filter(found -> Boolean.TRUE.equals(found.get("isRegularFile")))
                .map(found -> {
                    long bytes = (Long) requireNonNull(found.get("size"));
                    FileTime modified = (FileTime) requireNonNull(found.get("lastModifiedTime"));
                    FileTime changed = (FileTime) requireNonNull(found.get("ctime"));
                    String stamp = bytes + "," + modified.to(TimeUnit.NANOSECONDS) + ","
                            + changed.to(TimeUnit.NANOSECONDS) + "," + found.get("ino");
                    return new Item(glob.prefix() + below, glob, bytes, stamp, changed.toInstant());
                });
    }

    private static Item item(Glob glob, Store.Entry entry) {
        return new Item(
                glob.prefix() + entry.path(),
                glob,
                entry.bytes(),
                entry.bytes() + "," + entry.modified(),
                entry.modified());
    }

    private Store bucket(Glob glob) {
        return buckets.computeIfAbsent(
                glob.base(),
                base -> Store.open(
                        base, context.project().folder(), context.environment().variables()));
    }

    private static boolean isWanted(Glob glob, String below) {
        return glob.below().matcher(below).matches()
                && !UNFINISHED.matcher(below).matches();
    }

    private List<Item> listBucket(Glob glob) {
        String lake = context.lake().store().location("_subak").replaceFirst("_subak$", "");
        return bucket(glob).list("").stream()
                .filter(entry -> isWanted(glob, entry.path()) && !entry.path().endsWith("/"))
                .map(entry -> item(glob, entry))
                .filter(item -> glob.prefix().startsWith(lake) || !item.path().startsWith(lake))
                .toList();
    }

    private List<Item> listFolder(Glob glob) {
        Path base = Path.of(glob.base());
        String lake = context.lake().store().location("");
        List<Item> items = new ArrayList<>();
        Io.run(() ->
                Files.walkFileTree(base, Set.of(FileVisitOption.FOLLOW_LINKS), glob.depth(), new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                        boolean skipped = folder.toString().equals(lake)
                                || String.valueOf(folder.getFileName()).startsWith(".");
                        return skipped && !folder.equals(base)
                                ? FileVisitResult.SKIP_SUBTREE
                                : FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                        String below = base.relativize(file).toString();
                        if (isWanted(glob, below)) {
                            stat(glob, below).ifPresent(items::add);
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException error) throws IOException {
                        return error instanceof NoSuchFileException || error instanceof FileSystemLoopException
                                ? FileVisitResult.CONTINUE
                                : super.visitFileFailed(file, error);
                    }
                }));
        return items;
    }
}
