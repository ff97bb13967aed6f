package subak.compute.sweep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Digest;
import subak.core.Io;
import subak.core.lake.Partition;
import subak.core.plan.Fingerprints;
import subak.core.store.Store;

/**
 * Keeps the newest tiles between runs, so that a night's run reads only the days that are new or have changed. Each range of
 * entities has a file, numbered from zero. It says which partitions it was made from, so losing it costs only time.
 *
 * @param name tells the feature set and the shard
 */
public record TileCache(
        Store store,
        String name,
        Blueprint blueprint,
        Fingerprints fingerprints,
        NavigableMap<LocalDate, Partition> partitions) {
    /** Raise this when the cells or the file change. */
    private static final int LAYOUT = 4;

    private static final Logger LOG = LoggerFactory.getLogger(TileCache.class);

    /**
     * What a file holds: the tiles of the days after one and up to another.
     *
     * @param history for the window {@code all}, the fingerprint of the day {@code after}, whose tile stands for all up to it
     * @param built the last day when the tiles were last made from events alone
     * @param bytes the memory that it takes while it is open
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

    /** A file that is whole, was made under this definition and history, and is wanted. */
    Optional<TileFile> open(int part, Predicate<Contents> wanted) {
        if (hasHistory()) {
            store.fetchCache(file(part));
        }
        try {
            return TileFile.open(
                    file(part),
                    blueprint,
                    contents -> definition().equals(contents.definition)
                            && Objects.equals(contents.history, history(contents.after))
                            && wanted.test(contents));
        } catch (IOException unreadable) {
            LOG.debug("no cached tiles: {}", unreadable.toString());
            return Optional.empty();
        }
    }

    /** The day before the first that has changed since. */
    LocalDate goodThrough(Contents contents) {
        Map<LocalDate, String> now = identities(contents.after, contents.last);
        return Stream.concat(now.keySet().stream(), contents.partitions.keySet().stream())
                .filter(day -> !Objects.equals(now.get(day), contents.partitions.get(day)))
                .min(Comparator.naturalOrder())
                .map(changed -> changed.minusDays(1))
                .orElse(contents.last);
    }

    void save(int part, EntityRange range, Tiles tiles, LocalDate after, LocalDate last, LocalDate built) {
        long bytes = 2 * tiles.entities().bytes()
                + 4L * Integer.BYTES * tiles.entities().size()
                + tiles.domains().bytes();
        Contents contents = new Contents(
                definition(),
                after,
                last,
                history(after),
                identities(after, last),
                tiles.withoutEntity(),
                built,
                bytes);
        Path file = file(part);
        try {
            Io.swapIn(file, draft -> TileFileWriter.write(draft, contents, range, tiles));
            for (int unused = part + 1; range.upTo() == null && Files.exists(file(unused)); unused++) {
                Io.discard(file(unused));
            }
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("could not keep the tiles for the next run: {}", e.getMessage());
            return;
        }
        // Without it, a worker that is new to the window 'all' would have to read all history.
        if (hasHistory()) {
            store.shareCache(file);
        }
    }

    private boolean hasHistory() {
        return blueprint.set().window().isAll();
    }

    private @Nullable String history(LocalDate through) {
        return hasHistory() ? fingerprints.of(through) : null;
    }

    private Path file(int part) {
        return store.cache().resolve("tiles").resolve(name + "." + part);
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
