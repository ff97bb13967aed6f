package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Parallel;
import subak.core.lake.DataFile;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.LakeTables;

/**
 * Computes many snapshots from one reading of the events. Memory is bounded by taking blocks of days in turn and, where a
 * block's tiles do not fit, ranges of entities.
 */
public final class Sweep {
    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
    private static final int SHORTEST_BLOCK = 128;

    /** Fewer entities than this are not worth a thread of their own. */
    private static final int SHORTEST_PIECE = 50_000;

    private final Input input;
    private final Output output;

    /**
     * What to compute from, and with.
     *
     * @param files the event files to read, by day
     * @param memory the bytes of heap that tiles may take
     */
    public record Input(
            Blueprint blueprint,
            Duck duck,
            LakeTables tables,
            NavigableMap<LocalDate, List<DataFile>> files,
            @Nullable TileCache cache,
            int threads,
            long memory) {}

    /** Takes the snapshots. Its methods are called from several threads. */
    public interface Output {
        /** Writes rows to a file; {@code whole} says whether they are all of the snapshot. */
        Path write(LocalDate day, Feed rows, boolean whole);

        /** Called once for each day, with its files in entity order. */
        void finish(LocalDate day, List<Path> pieces, long eventsWithoutEntity);
    }

    private record Piece(LocalDate day, int index, int firstRank, int endRank) {}

    public Sweep(Input input, Output output) {
        this.input = input;
        this.output = output;
    }

    /** The days must ascend. */
    public void run(List<LocalDate> days) {
        int window = input.blueprint().longestWithStart();
        boolean all = input.blueprint().set().window().isAll();
        int start = 0;
        for (int next = 1; next <= days.size(); next++) {
            if (next == days.size()
                    || ChronoUnit.DAYS.between(days.get(start), days.get(next)) >= Math.max(SHORTEST_BLOCK, 2L * window)
                    || (!all && ChronoUnit.DAYS.between(days.get(next - 1), days.get(next)) > window)) {
                runBlock(days.subList(start, next));
                start = next;
            }
        }
    }

    private void runBlock(List<LocalDate> days) {
        Map<LocalDate, NavigableMap<Integer, Path>> written = new HashMap<>();
        days.forEach(day -> written.put(day, new TreeMap<>()));
        Deque<EntityRange> ranges = new ArrayDeque<>(List.of(EntityRange.ALL));
        int firstPiece = 0;
        for (int part = 0; !ranges.isEmpty(); ) {
            EntityRange wanted = ranges.removeFirst();
            try (TileLoader loader = new TileLoader(input, part, wanted, days.get(0), days.get(days.size() - 1))) {
                wanted.after(loader.range()).ifPresent(ranges::addFirst);
                firstPiece = write(loader, days, written, firstPiece, ranges.isEmpty());
                part++;
            } catch (EventReader.TooLarge tooLarge) {
                LOG.info(
                        "the tiles do not fit in memory, so their entities are taken in {} parts",
                        tooLarge.parts.size());
                for (int index = tooLarge.parts.size() - 1; index >= 0; index--) {
                    ranges.addFirst(tooLarge.parts.get(index));
                }
            }
        }
    }

    /** Writes each day's pieces for these entities, and gives the index of the piece that would follow. */
    private int write(
            TileLoader loader,
            List<LocalDate> days,
            Map<LocalDate, NavigableMap<Integer, Path>> written,
            int firstPiece,
            boolean last) {
        long start = System.nanoTime();
        Tiles tiles = loader.load();
        int entities = tiles.entities().size();
        LOG.debug("loaded the tiles of {} entities in {} ms", entities, (System.nanoTime() - start) / 1_000_000);
        // A day is one piece, unless that would leave threads idle for much of the time.
        boolean uneven = days.size() < 4 * input.threads() && days.size() % input.threads() != 0;
        int cuts = uneven ? Math.max(1, Math.min(input.threads(), entities / SHORTEST_PIECE)) : 1;
        List<Piece> pieces = days.stream()
                .flatMap(day -> IntStream.range(0, cuts)
                        .mapToObj(cut -> new Piece(day, firstPiece + cut, (int) ((long) entities * cut / cuts), (int)
                                ((long) entities * (cut + 1) / cuts))))
                .toList();
        int total = firstPiece + cuts;
        List<Runnable> work = new ArrayList<>(loader.isWorthSaving() ? List.of(() -> loader.save(tiles)) : List.of());
        pieces.forEach(piece -> work.add(() -> {
            Feed feed = new SnapshotFeed(input.blueprint(), tiles, piece.day, piece.firstRank, piece.endRank);
            Path file = output.write(piece.day, feed, last && total == 1);
            NavigableMap<Integer, Path> files = requireNonNull(written.get(piece.day));
            boolean complete;
            synchronized (files) {
                files.put(piece.index, file);
                complete = last && files.size() == total;
            }
            if (complete) {
                output.finish(
                        piece.day,
                        List.copyOf(files.values()),
                        tiles.eventsWithoutEntity(input.blueprint().set().window(), piece.day));
            }
        }));
        Parallel.forEach(input.threads(), work, Runnable::run);
        return total;
    }
}
