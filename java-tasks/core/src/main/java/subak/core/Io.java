package subak.core;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** File operations whose errors travel unchecked, to be explained in one place by {@link Failure#of}. */
public final class Io {
    private static final Logger LOG = LoggerFactory.getLogger(Io.class);

    public interface Action {
        void run() throws IOException;
    }

    public interface Query<T> {
        T get() throws IOException;
    }

    public interface Writing {
        void write(Path file) throws IOException;
    }

    private Io() {}

    public static void run(Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T get(Query<T> query) {
        try {
            return query.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if the file is not there. */
    public static <T> Optional<T> ifPresent(Query<T> query) {
        try {
            return Optional.of(query.get());
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A part of a file; fewer bytes come back if it ends early. */
    public static byte[] read(Path file, long offset, int length) {
        return get(() -> {
            try (FileChannel channel = FileChannel.open(file)) {
                return Channels.newInputStream(channel.position(offset)).readNBytes(length);
            }
        });
    }

    /** Has a draft written beside a file, and swaps it in whole. It is not synced, so this is for caches. */
    public static void swapIn(Path file, Writing writing) throws IOException {
        Path draft = file.resolveSibling(UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(file.getParent());
            writing.write(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            discard(draft);
        }
    }

    /** Removes a temporary file or folder. Failing to is no reason to fail a task. */
    public static void discard(Path path) {
        if (!Files.exists(path)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(each);
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.debug("could not remove {}: {}", path, e.toString());
        }
    }
}
