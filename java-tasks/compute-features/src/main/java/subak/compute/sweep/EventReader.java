package subak.compute.sweep;

import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import subak.compute.values.Dictionary;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.lake.DataFile;

/** Makes tiles from the events of a range of entities, as long as they fit in memory. */
final class EventReader {
    /** Small days are read together, since each query costs a few milliseconds. */
    private static final int ROWS_PER_QUERY = 65_536;

    private final Sweep.Input input;
    private final EntityRange range;
    private final Domains domains;
    private final long memory;
    private final Dictionary entities;
    private final History history;
    private final Deque<LooseTiles> loose = new ArrayDeque<>();
    private final NavigableMap<LocalDate, Long> withoutEntity = new TreeMap<>();
    private long looseBytes;
    private long rowsRead;

    /** The tiles would not fit in memory; these parts of the range may. */
    static final class TooLarge extends Failure {
        final transient List<EntityRange> parts;

        TooLarge(List<EntityRange> parts) {
            super(Exit.BUG, "a range of entities was not split", null);
            this.parts = parts;
        }
    }

    private record Query(List<DataFile> files, boolean isHistory) {}

    EventReader(Sweep.Input input, EntityRange range, Domains domains, long memory) {
        this.input = input;
        this.range = range;
        this.domains = domains;
        this.memory = memory;
        entities = new Dictionary(input.blueprint().entityTypes());
        history = new History(domains);
    }

    /** Runs several queries at once, but takes their tiles in order. The days up to {@code historyEnd} become one tile, on that day. */
    GroupedTiles read(NavigableMap<LocalDate, List<DataFile>> days, LocalDate historyEnd) {
        List<Query> queries = new ArrayList<>(queries(days.headMap(historyEnd, true), true));
        boolean hasHistory = !queries.isEmpty();
        queries.addAll(queries(days.tailMap(historyEnd, false), false));
        long allRows = days.values().stream().mapToLong(DataFile::rows).sum();
        Map<Integer, Runnable> waiting = new HashMap<>();
        AtomicInteger turn = new AtomicInteger();
        Deque<Tiler> idle = new ConcurrentLinkedDeque<>();
        Parallel.forEach(
                input.threads(), IntStream.range(0, queries.size()).boxed().toList(), index -> {
                    Tiler tiler = Objects.requireNonNullElseGet(
                            idle.poll(), () -> new Tiler(input.blueprint(), range, domains));
                    tiler.clear();
                    input.duck().scan(input.blueprint().query(input.tables(), queries.get(index).files), tiler::add);
                    LooseTiles tiles = tiler.finish();
                    synchronized (this) {
                        waiting.put(index, () -> {
                            take(tiler, tiles, queries.get(index));
                            idle.push(tiler);
                        });
                        for (Runnable next; (next = waiting.remove(turn.get())) != null; turn.incrementAndGet()) {
                            next.run();
                            requireRoom(allRows);
                        }
                    }
                });
        idle.clear();
        if (hasHistory) {
            loose.addFirst(history.asTiles(historyEnd));
        }
        return GroupedTiles.of(entities.tuples(), domains, loose, input.threads());
    }

    /** By day, the events that were left out for a null entity. */
    NavigableMap<LocalDate, Long> withoutEntity() {
        return withoutEntity;
    }

    private void take(Tiler tiler, LooseTiles tiles, Query query) {
        withoutEntity.putAll(tiler.withoutEntity());
        rowsRead += DataFile.rows(query.files);
        tiler.number(tiles, entities);
        if (query.isHistory) {
            history.add(tiles, entities.size());
        } else {
            loose.add(tiles);
            looseBytes += tiles.bytes();
        }
    }

    private void requireRoom(long allRows) {
        // Grouping sorts the entities, and copies them.
        long ofEntities = 2 * entities.bytes() + domains.bytes() + history.bytes();
        if (looseBytes + ofEntities <= memory || entities.size() < 2) {
            return;
        }
        int[] weights = new int[entities.size()];
        Arrays.fill(weights, 1);
        loose.forEach(tiles -> IntStream.of(tiles.owners()).forEach(entity -> weights[entity]++));
        // The guess rests on a part of the days, and a part that is still too large is split again. New entities grow
        // rarer.
        double times = allRows / (double) Math.max(1, rowsRead);
        double whole = looseBytes * times + ofEntities * Math.sqrt(times);
        throw new TooLarge(
                range.split(entities.tuples(), weights, (int) Math.min(32, Math.ceil(1.1 * whole / memory))));
    }

    /** Groups of whole days. */
    private static List<Query> queries(Map<LocalDate, List<DataFile>> days, boolean isHistory) {
        List<Query> queries = new ArrayList<>();
        long rows = ROWS_PER_QUERY;
        for (List<DataFile> files : days.values()) {
            if (rows >= ROWS_PER_QUERY) {
                queries.add(new Query(new ArrayList<>(), isHistory));
                rows = 0;
            }
            queries.get(queries.size() - 1).files.addAll(files);
            rows += DataFile.rows(files);
        }
        return queries;
    }
}
