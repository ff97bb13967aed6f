package subak.s3;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import subak.core.Io;
import subak.core.store.Leftovers;

/** A folder of one open store. A lock, which ends with the process however that ends, shows that it is in use. */
final class Lease implements AutoCloseable {
    private static final String LOCK = ".lock";

    /** Long enough for a new lease to take its lock. */
    private static final Duration STARTING = Duration.ofMinutes(1);

    /** Closing any channel to a file drops the process's lock on it, so its own leases must not be tried. */
    private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    Lease(Path leases) throws IOException {
        folder = leases.resolve(UUID.randomUUID().toString());
        OPEN.add(folder.getFileName());
        lock = open(Files.createDirectory(folder));
        lock.lock();
    }

    static void clearAbandoned(Path leases) throws IOException {
        Instant cutoff = Instant.now().minus(STARTING);
        for (Path folder : Leftovers.children(leases)) {
            if (!OPEN.contains(folder.getFileName())) {
                Io.ifPresent(() -> Files.getLastModifiedTime(folder).toInstant().isBefore(cutoff) && isFree(folder))
                        .filter(abandoned -> abandoned)
                        .ifPresent(abandoned -> Io.discard(folder));
            }
        }
    }

    Path folder() {
        return folder;
    }

    @Override
    public void close() {
        Io.discard(folder);
        Io.run(lock::close);
        OPEN.remove(folder.getFileName());
    }

    /** One at a time, because two locks on a file within a process are an error. */
    private static synchronized boolean isFree(Path folder) throws IOException {
        try (FileChannel channel = open(folder)) {
            return channel.tryLock() != null;
        }
    }

    private static FileChannel open(Path folder) throws IOException {
        return FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }
}
