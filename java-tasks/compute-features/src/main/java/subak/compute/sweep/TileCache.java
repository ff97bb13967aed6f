package subak.compute.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.compute.fold.Cells;
import subak.compute.values.Dictionary;
import subak.compute.values.Saved;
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
    private static final int LAYOUT = 1;

    private static final int BUFFER = 1 << 16;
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
    record Opened(Contents contents, LocalDate goodThrough, FileChannel channel, Saved.Reader in)
            implements AutoCloseable {
        /** Reads the tiles into an empty dictionary and domains. */
        LooseTiles restore(Dictionary entities, Domains domains) {
            entities.restore(in);
            domains.all().forEach(domain -> domain.restore(in));
            int[] counts = in.ints();
            int[] days = in.ints();
            int[] owners = new int[days.length];
            for (int entity = 0, start = 0; entity < counts.length; start += counts[entity++]) {
                Arrays.fill(owners, start, start + counts[entity], entity);
            }
            List<Cells> cells = domains.newCells(0);
            cells.forEach(column -> column.restore(in));
            return new LooseTiles(owners, days, cells.toArray(Cells[]::new));
        }

        @Override
        public void close() {
            Io.run(channel::close);
        }
    }

    /** The file, unless it is missing, damaged, or made under another definition or history. */
    @Nullable
    Opened open() {
        try {
            FileChannel channel = FileChannel.open(file);
            Opened opened = null;
            try {
                opened = isWhole(channel) ? open(channel) : null;
                return opened;
            } finally {
                if (opened == null) {
                    channel.close();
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
            CRC32C checksum = new CRC32C();
            try (DataOutputStream stream = new DataOutputStream(new BufferedOutputStream(
                    new CheckedOutputStream(Files.newOutputStream(draft), checksum), BUFFER))) {
                Saved.Writer out = new Saved.Writer(stream);
                out.text(Json.text(contents));
                write(blueprint, tiles, out);
                stream.flush();
                out.number(checksum.getValue());
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("could not keep the tiles for the next run: {}", e.getMessage());
            Io.discard(draft);
        }
    }

    /** Entities are numbered anew in their order, which makes the next sort and the next grouping sequential. */
    private static void write(Blueprint blueprint, Tiles tiles, Saved.Writer out) {
        int[] ranks = IntStream.range(0, tiles.order.length)
                .filter(rank -> tiles.starts[rank + 1] > tiles.starts[rank])
                .toArray();
        Dictionary sorted = new Dictionary(blueprint.entityTypes());
        sorted.add(
                tiles.entities,
                IntStream.of(ranks).map(rank -> tiles.order[rank]).toArray(),
                ranks.length,
                new int[ranks.length]);
        sorted.save(out);
        tiles.domains.all().forEach(domain -> domain.save(out));
        out.ints(IntStream.of(ranks)
                .map(rank -> tiles.starts[rank + 1] - tiles.starts[rank])
                .toArray());
        out.ints(tiles.days);
        blueprint.measures().forEach(measure -> tiles.cells(measure).save(out));
    }

    private @Nullable Opened open(FileChannel channel) throws IOException {
        Saved.Reader in = new Saved.Reader(
                new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER)));
        Contents contents =
                Json.parse(in.text().getBytes(UTF_8), Contents.class).orElse(null);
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
        return new Opened(contents, goodThrough, channel, in);
    }

    private static boolean isWhole(FileChannel channel) throws IOException {
        long end = channel.size() - Long.BYTES;
        CRC32C checksum = new CRC32C();
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER * 4);
        for (long at = 0; at < end; at += buffer.limit()) {
            if (channel.read(buffer.clear().limit((int) Math.min(buffer.capacity(), end - at)), at) < 0) {
                return false;
            }
            checksum.update(buffer.flip());
        }
        return end > 0 && channel.read(buffer.clear(), end) == Long.BYTES && buffer.getLong(0) == checksum.getValue();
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
