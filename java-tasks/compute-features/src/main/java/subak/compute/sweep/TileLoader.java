package subak.compute.sweep;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import subak.compute.values.Dictionary;
import subak.compute.values.Domain;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.lake.DataFile;

/** Reads the events that some snapshots need, once, as the tiles of one range of entities. */
final class TileLoader {
    /** Small days are read together, since each query costs a few milliseconds. */
    private static final int ROWS_PER_QUERY = 65_536;

    /** Grouping copies the tiles, a few measures at a time. */
    private static final double HEADROOM = 1.5;

    private final Sweep.Input input;
    private final EntityRange range;
    private final Dictionary entities;
    private final Domains domains;
    private final History history;
    private final List<LooseTiles> loose = new ArrayList<>();
    private final NavigableMap<LocalDate, Long> withoutEntity = new TreeMap<>();
    private long looseBytes;
    private long rowsToRead;
    private long rowsRead;

    /** The tiles would not fit in memory; these parts of the range may. */
    static final class TooLarge extends Failure {
        final transient List<EntityRange> parts;

        TooLarge(List<EntityRange> parts) {
            super(Exit.BUG, "a range of entities was not split", null);
            this.parts = parts;
        }
    }

    TileLoader(Sweep.Input input, EntityRange range) {
        this.input = input;
        this.range = range;
        entities = new Dictionary(input.blueprint().entityTypes());
        domains = new Domains(input.blueprint());
        history = new History(entities, domains);
    }

    Tiles load(LocalDate firstSnapshot, LocalDate lastSnapshot) {
        LocalDate before = firstSnapshot.minusDays(input.blueprint().longestWithStart());
        if (input.blueprint().set().window().isAll()) {
            before = HistoryCache.endAtOrBefore(before);
            rowsToRead = rows(queries(before, lastSnapshot));
            loadHistory(before);
        } else {
            rowsToRead = rows(queries(before, lastSnapshot));
        }
        read(queries(before, lastSnapshot), tiler -> {
            withoutEntity.putAll(tiler.withoutEntity());
            keep(tiler.finish(entities));
        });
        return new Tiles(input.blueprint(), entities, domains, loose, withoutEntity, input.threads());
    }

    private void loadHistory(LocalDate last) {
        HistoryCache cache = range.equals(EntityRange.ALL) ? input.cache() : null;
        Optional<LocalDate> restored =
                cache == null ? Optional.empty() : cache.restore(history, last, input.memory() / 2);
        List<List<DataFile>> queries = queries(restored.orElse(LocalDate.MIN), last);
        rowsToRead += rows(queries);
        read(
                queries,
                tiler -> history.add(
                        tiler.finish(entities),
                        tiler.withoutEntity().values().stream()
                                .mapToLong(count -> count)
                                .sum()));
        loose.add(history.asTiles(last));
        withoutEntity.put(last, history.withoutEntity());
        if (cache != null && !queries.isEmpty()) {
            cache.save(history, last);
        }
    }

    private void keep(LooseTiles tiles) {
        loose.add(tiles);
        looseBytes += tiles.bytes();
    }

    /** Runs the queries several at once, but hands over their tiles in order. */
    private void read(List<List<DataFile>> queries, Consumer<Tiler> take) {
        Map<Integer, Tiler> waiting = new HashMap<>();
        AtomicInteger turn = new AtomicInteger();
        Parallel.forEach(
                input.threads(), IntStream.range(0, queries.size()).boxed().toList(), index -> {
                    Tiler tiler = new Tiler(input.blueprint(), range, domains);
                    input.duck().scan(input.blueprint().query(input.tables(), queries.get(index)), tiler::add);
                    tiler.close();
                    synchronized (this) {
                        waiting.put(index, tiler);
                        for (Tiler next; (next = waiting.remove(turn.get())) != null; turn.incrementAndGet()) {
                            take.accept(next);
                            rowsRead += DataFile.rows(queries.get(turn.get()));
                            requireRoom();
                        }
                    }
                });
    }

    private void requireRoom() {
        double needed = HEADROOM * (looseBytes + history.bytes())
                + entities.bytes()
                + domains.all().stream().mapToLong(Domain::bytes).sum();
        if (needed <= input.memory() || entities.size() < 2) {
            return;
        }
        int[] weights = new int[entities.size()];
        Arrays.fill(weights, 1);
        loose.forEach(tiles -> IntStream.of(tiles.entities()).forEach(entity -> weights[entity]++));
        double whole = needed * rowsToRead / Math.max(1, rowsRead);
        // The guess rests on a part of the days, so it leaves a margin, and a part that is still too large is split
        // again.
        int parts = (int) Math.min(32, Math.ceil(1.1 * whole / input.memory()));
        throw new TooLarge(range.split(input.blueprint().entityTypes(), entities, weights, parts));
    }

    /** The files of the days after one and up to another, in groups of whole days. */
    private List<List<DataFile>> queries(LocalDate after, LocalDate last) {
        List<List<DataFile>> queries = new ArrayList<>();
        long rows = ROWS_PER_QUERY;
        for (List<DataFile> day : input.files().subMap(after, false, last, true).values()) {
            if (rows >= ROWS_PER_QUERY) {
                queries.add(new ArrayList<>());
                rows = 0;
            }
            queries.get(queries.size() - 1).addAll(day);
            rows += DataFile.rows(day);
        }
        return queries;
    }

    private static long rows(List<List<DataFile>> queries) {
        return queries.stream().mapToLong(DataFile::rows).sum();
    }
}
