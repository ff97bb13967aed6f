package subak.compute.sweep;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.compute.values.Saved;
import subak.core.Digest;
import subak.core.Io;
import subak.core.plan.Fingerprints;

/**
 * Keeps {@link History} between runs, so that the window {@code all} does not read all history every night. A file is named
 * by the fingerprint of the last day that it covers and by its own checksum, so one that is outdated or damaged is never used.
 */
public record HistoryCache(Path folder, Fingerprints fingerprints) {
    /** History ends on every so-manyth day, so that the runs of many nights share one file. */
    private static final int STRIDE = 16;

    /** Late data outdates the newest, and then an older one serves. */
    private static final int KEPT = 3;

    /** Raise this when the cells change. */
    private static final int LAYOUT = 1;

    private static final Pattern NAME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)_(\\w+)_(\\w+)");
    private static final Logger LOG = LoggerFactory.getLogger(HistoryCache.class);

    /** The latest day, up to the given one, that history may end with. */
    static LocalDate endAtOrBefore(LocalDate day) {
        return day.minusDays(Math.floorMod(day.toEpochDay(), STRIDE));
    }

    /** Fills the history from the newest good file that ends by this day and fits the memory, and gives its last day. */
    Optional<LocalDate> restore(History history, LocalDate latest, long mostBytes) {
        for (Path file : newestFirst()) {
            Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
            if (name.matches()
                    && name.group(1).compareTo(latest.toString()) <= 0
                    && name.group(2).equals(key(LocalDate.parse(name.group(1))))) {
                // It is opened before it is checked, since a rival may remove it at any moment.
                try (InputStream in = Files.newInputStream(file)) {
                    if (Files.size(file) <= mostBytes && Digest.ofFile(file).equals(name.group(3))) {
                        history.restore(new Saved.Reader(new DataInputStream(new BufferedInputStream(in))));
                        return Optional.of(LocalDate.parse(name.group(1)));
                    }
                } catch (IOException unreadable) {
                    LOG.debug("passing over {}: {}", file, unreadable.toString());
                }
            }
        }
        return Optional.empty();
    }

    void save(History history, LocalDate last) {
        Path draft = folder.resolve(UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(folder);
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                history.save(new Saved.Writer(out));
            }
            Path file = Files.move(
                    draft,
                    folder.resolve(last + "_" + key(last) + "_" + Digest.ofFile(draft)),
                    StandardCopyOption.ATOMIC_MOVE);
            newestFirst().stream()
                    .filter(other -> !other.equals(file))
                    .skip(KEPT - 1)
                    .forEach(Io::discard);
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("could not keep the history up to {} for the next run: {}", last, e.getMessage());
            Io.discard(draft);
        }
    }

    private String key(LocalDate last) {
        return Digest.of(LAYOUT, fingerprints.of(last));
    }

    private List<Path> newestFirst() {
        File[] files = folder.toFile().listFiles();
        Map<File, Long> written = new HashMap<>();
        Stream.of(files == null ? new File[0] : files).forEach(file -> written.put(file, file.lastModified()));
        return written.entrySet().stream()
                .sorted(Map.Entry.<File, Long>comparingByValue().reversed())
                .map(entry -> entry.getKey().toPath())
                .toList();
    }
}
