package subak.extract.inbox;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Io;
import subak.core.store.Store;

/** The checksums of the files that were last seen in an inbox, so that a run need not read them all again. */
public final class Checksums {
    private static final Logger LOG = LoggerFactory.getLogger(Checksums.class);

    /** Coarser than any file system's clock. A file this new could change again and keep its stamp. */
    private static final Duration TICK = Duration.ofSeconds(2);

    private static final String UNTRUSTED = "-";
    private static final int SHA_LENGTH = 64;

    private final Store store;
    private final Path file;
    private final Instant trustedBefore = Instant.now().minus(TICK);

    /** By path: the checksum, and then the stamp. */
    private final Properties before = new Properties();

    private final Properties now = new Properties();

    /** Make it before listing the files. */
    public Checksums(Store store, String name) {
        file = store.cache().resolve("inbox").resolve(name + ".properties");
        this.store = store;
        store.fetchCache(file);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            before.load(in);
        } catch (IOException | IllegalArgumentException lost) {
            before.clear();
        }
    }

    /** Lets a rehearsal, which has a cache of its own, start from what the lake's cache knows. */
    public static void lend(Store from, Store to, String name) {
        Checksums borrowed = new Checksums(to, name);
        borrowed.now.putAll(new Checksums(from, name).before);
        borrowed.save();
    }

    public Optional<String> known(Inbox.Item item) {
        String entry = before.getProperty(item.path(), "");
        return entry.length() == SHA_LENGTH + item.stamp().length() && entry.endsWith(item.stamp())
                ? Optional.of(entry.substring(0, SHA_LENGTH))
                : Optional.empty();
    }

    /** Whether an earlier run saw these bytes under this path. */
    public boolean sawBefore(String path, String sha256) {
        return before.getProperty(path, "").startsWith(sha256);
    }

    public void put(Inbox.Item item, String sha256) {
        now.setProperty(item.path(), sha256 + (item.changed().isBefore(trustedBefore) ? item.stamp() : UNTRUSTED));
    }

    public void save() {
        if (now.equals(before)) {
            return;
        }
        try {
            Io.swapIn(file, draft -> {
                try (OutputStream out = Files.newOutputStream(draft)) {
                    now.store(out, null);
                }
            });
            store.shareCache(file);
        } catch (IOException e) {
            LOG.debug("could not save {}: {}", file, e.toString());
        }
    }
}
