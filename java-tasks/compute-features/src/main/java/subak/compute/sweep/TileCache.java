package subak.compute.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.Io;
import subak.core.Json;
import subak.core.lake.Partition;
import subak.core.plan.Fingerprints;

/**
 * Keeps the newest tiles between runs, already grouped, so that a night's run reads only the days that are new or have
 * changed. The file says which partitions it was made from and ends in a checksum, so losing it costs only time.
 */
public record TileCache(Path file, Fingerprints fingerprints, NavigableMap<LocalDate, Partition> partitions) {
    /** Raise this when the cells or the file change. */
    private static final int LAYOUT = 2;

    private static final Logger LOG = LoggerFactory.getLogger(TileCache.class);

    /**
     * What a file holds: the tiles of the days after one and up to another.
     *
     * @param history for the window {@code all}, the fingerprint of the day {@code after}, whose tile stands for all up to it
     * @param built the last day when the tiles were last made from events alone
     * @param bytes the memory that it takes
     */
    record Contents(
            String definition,
            LocalDate after,
            LocalDate last,
            @Nullable String history,
            NavigableMap<LocalDate, String> partitions,
            NavigableMap<LocalDate, Long> withoutEntity,
            LocalDate built,
            long bytes) {}

    /** A file that is open, and good for the days up to {@code goodThrough}. */
    record Opened(Contents contents, LocalDate goodThrough, TileFile file) implements AutoCloseable {
        @Override
        public void close() {
            file.close();
        }
    }

    /** The file, unless it is missing, damaged, or made under another definition or history. */
    @Nullable
    Opened open() {
        try {
            TileFile tiles = new TileFile(FileChannel.open(file));
            Opened opened = null;
            try {
                opened = tiles.isWhole() ? open(tiles) : null;
                return opened;
            } finally {
                if (opened == null) {
                    tiles.close();
                }
            }
        } catch (IOException unreadable) {
            LOG.debug("no cached tiles: {}", unreadable.toString());
            return null;
        }
    }

    void save(Blueprint blueprint, Tiles tiles, LocalDate after, LocalDate last, LocalDate built) {
        Contents contents = new Contents(
                definition(),
                after,
                last,
                blueprint.set().window().isAll() ? fingerprints.of(after) : null,
                identities(after, last),
                tiles.withoutEntity,
                built,
                tiles.bytes());
        Path draft = file.resolveSibling(UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            TileFile.write(draft, Json.text(contents), blueprint, tiles);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("could not keep the tiles for the next run: {}", e.getMessage());
            Io.discard(draft);
        }
    }

    private @Nullable Opened open(TileFile tiles) {
        Contents contents =
                Json.parse(tiles.heading().getBytes(UTF_8), Contents.class).orElse(null);
        if (contents == null
                || !definition().equals(contents.definition)
                || (contents.history != null && !contents.history.equals(fingerprints.of(contents.after)))) {
            return null;
        }
        Map<LocalDate, String> now = identities(contents.after, contents.last);
        LocalDate goodThrough = Stream.concat(now.keySet().stream(), contents.partitions.keySet().stream())
                .filter(day -> !Objects.equals(now.get(day), contents.partitions.get(day)))
                .min(Comparator.naturalOrder())
                .map(changed -> changed.minusDays(1))
                .orElse(contents.last);
        return new Opened(contents, goodThrough, tiles);
    }

    private String definition() {
        return Digest.of(LAYOUT, TileCache.class.getPackage().getImplementationVersion(), fingerprints.withoutEvents());
    }

    private NavigableMap<LocalDate, String> identities(LocalDate after, LocalDate last) {
        NavigableMap<LocalDate, String> identities = new TreeMap<>();
        partitions
                .subMap(after, false, last, true)
                .forEach((day, partition) -> identities.put(day, partition.identity()));
        return identities;
    }
}
