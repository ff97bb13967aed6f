package subak.core.lake;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Json;
import subak.core.store.Store;

/** Whole manifests, written now and then so that opening a lake reads few commits. Losing one costs only time. */
record Checkpoints(Store store) {
    static final int EVERY = 50;
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

    /** The number of a recent checkpoint, or zero. */
    long last() {
        return store.read(Layout.LAST_CHECKPOINT)
                .flatMap(bytes -> Json.parse(bytes, Long.class))
                .orElse(0L);
    }

    /** The newest readable one from {@code newest} back, but not as old as {@code known}, which is given otherwise. */
    Manifest between(Manifest known, long newest) {
        for (long number = newest / EVERY * EVERY; number > known.number(); number -= EVERY) {
            String path = Layout.checkpoint(number);
            Optional<byte[]> packed = store.read(path);
            if (packed.isPresent()) {
                try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.get()))) {
                    return Manifest.EMPTY.after(CommitFile.read(in.readAllBytes(), number, store.location(path)));
                } catch (IOException | Failure unreadable) {
                    LOG.warn("passing over the checkpoint {}: {}", path, unreadable.getMessage());
                }
            }
        }
        return known;
    }

    /** Never throws, because it runs after the commit point. */
    void writeIfDue(Manifest manifest) {
        if (manifest.number() % EVERY != 0) {
            return;
        }
        try {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(CommitFile.write(manifest.asCommit()));
            }
            store.create(Layout.checkpoint(manifest.number()), packed.toByteArray());
            store.replace(Layout.LAST_CHECKPOINT, Json.bytes(manifest.number()));
        } catch (IOException | UncheckedIOException | Failure e) {
            LOG.warn("could not write checkpoint {}: {}", manifest.number(), e.getMessage());
        }
    }
}
