package subak.s3;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Io;
import subak.core.store.Leftovers;

/**
 * Copies of objects, shared by the processes of one user on one machine. When they outgrow the limit, those used longest
 * ago go. A process reads each through a hard link in its own {@link Lease}, so nothing vanishes under it.
 */
final class LocalCache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalCache.class);
    private static final int TRIMS_TO_FILL = 10;

    private final Path root;
    private final Path objects;
    private final long limit;
    private final AtomicLong addedSinceTrim = new AtomicLong();
    private @Nullable Lease lease;

    private record Copy(Path file, long bytes, FileTime used, boolean held) {}

    LocalCache(Path root, long limit) {
        this.root = root;
        this.objects = root.resolve("objects");
        this.limit = limit;
    }

    Path scratch() {
        return root.resolve("scratch");
    }

    /** A folder for what tasks derive from one lake. */
    Path derived(String lake) {
        return root.resolve("derived").resolve(lake);
    }

    /** The copy with this name, made by {@code fill} if there is none. Empty if {@code fill} gives up. */
    Optional<Path> hold(String name, Predicate<Path> fill) {
        Path held = lease().folder().resolve(name);
        return Io.get(() -> {
            if (link(objects.resolve(name), held) || Files.exists(held)) {
                return Optional.of(Files.setLastModifiedTime(held, FileTime.from(Instant.now())));
            }
            Path draft = Files.createTempFile(held.getParent(), null, null);
            try {
                if (!fill.test(draft)) {
                    return Optional.empty();
                }
                link(draft, held);
                admit(name, draft);
                return Optional.of(held);
            } finally {
                Files.deleteIfExists(draft);
            }
        });
    }

    /** A derived file as it is now, under a name of this process's own. */
    Optional<Path> holdDerived(Path file) {
        Path held = lease().folder().resolve(UUID.randomUUID().toString());
        return Io.get(() -> link(file, held)) ? Optional.of(held) : Optional.empty();
    }

    /** Swaps a held copy in as a derived file. */
    void place(Path held, Path file) {
        Path draft = holdDerived(held).orElseThrow();
        Io.run(() -> {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    /** Keeps a file that was just uploaded, since the next task is likely to read it. */
    void keep(String name, Path file) {
        try {
            lease();
            admit(name, file);
        } catch (IOException e) {
            LOG.debug("could not keep a copy of {}: {}", name, e.toString());
        }
    }

    @Override
    public synchronized void close() {
        if (lease != null) {
            lease.close();
            lease = null;
            trim();
        }
    }

    private void admit(String name, Path file) throws IOException {
        // A copy is trusted by its name, so a power cut must not leave it torn.
        try (FileChannel channel = FileChannel.open(file)) {
            channel.force(false);
        }
        link(file, objects.resolve(name));
        if (addedSinceTrim.addAndGet(Files.size(file)) > limit / TRIMS_TO_FILL) {
            trim();
        }
    }

    private synchronized Lease lease() {
        if (lease == null) {
            Path leases = root.resolve("leases");
            try {
                for (Path folder : List.of(objects, leases)) {
                    Files.createDirectories(
                            folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                }
                Lease.clearAbandoned(leases);
                Leftovers.in(scratch()).forEach(Io::discard);
                lease = new Lease(leases);
            } catch (IOException e) {
                throw Failure.retry(
                        Failure.of(e).getMessage() + "; set SUBAK_CACHE_DIR to a folder for copies from S3");
            }
        }
        return lease;
    }

    private synchronized void trim() {
        addedSinceTrim.set(0);
        List<Copy> copies = Leftovers.children(objects).stream()
                .flatMap(file -> Io.ifPresent(() -> describe(file)).stream())
                .sorted(Comparator.comparing(Copy::used))
                .toList();
        long bytes = copies.stream().mapToLong(Copy::bytes).sum();
        for (Copy copy : copies) {
            if (bytes > limit && !copy.held()) {
                Io.discard(copy.file());
                bytes -= copy.bytes();
            }
        }
    }

    private static Copy describe(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        boolean held = !Files.getAttribute(file, "unix:nlink").equals(1);
        return new Copy(file, attributes.size(), attributes.lastModifiedTime(), held);
    }

    /** False if the file is not there. A name that is taken already stands for the same bytes. */
    private static boolean link(Path file, Path name) throws IOException {
        try {
            Files.createLink(name, file);
            return true;
        } catch (FileAlreadyExistsException same) {
            return true;
        } catch (NoSuchFileException absent) {
            return false;
        }
    }
}
