package subak.core.lake;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.store.Store;

/** Whole manifests, written now and then so that opening a lake reads few commits. Losing one costs only time. */
public record Checkpoints(Store store) {
    static final int EVERY = 50;
    /** These stay for good, so that no old manifest is far from one. */
    private static final int KEPT_EVERY = 20 * EVERY;

    private static final Pattern NAME = Pattern.compile(Layout.CHECKPOINTS + "/(\\d{12})\\.jsonl\\.gz");
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

    /** Those that reading {@code inUse}, or any manifest from {@code recent} on, does not start from. */
    public List<Store.Entry> superseded(long recent, Collection<Long> inUse) {
        List<Store.Entry> superseded = new ArrayList<>();
        for (Store.Entry entry : store.list(Layout.CHECKPOINTS)) {
            Matcher name = NAME.matcher(entry.path());
            if (name.matches()) {
                long number = Long.parseLong(name.group(1));
                if (number < (recent / EVERY - 1) * EVERY
                        && number % KEPT_EVERY != 0
                        && inUse.stream().noneMatch(used -> used / EVERY == number / EVERY)) {
                    superseded.add(entry);
                }
            }
        }
        return superseded;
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
        } catch (IOException | UncheckedIOException | Failure e) {
            LOG.warn("could not write checkpoint {}: {}", manifest.number(), e.getMessage());
        }
    }
}
