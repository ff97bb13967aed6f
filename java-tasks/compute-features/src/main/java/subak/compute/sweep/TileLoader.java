package subak.compute.sweep;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import subak.compute.values.Dictionary;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.lake.DataFile;

/** Gets the tiles that some snapshots need for one range of entities: from the cache where it can, else from the events. */
final class TileLoader {
    /** Small days are read together, since each query costs a few milliseconds. */
    private static final int ROWS_PER_QUERY = 65_536;

    /** Grouping copies the tiles, a few measures at a time. */
    private static final double HEADROOM = 1.5;

    /** History ends this many days early, so that data about this late does not outdate it. */
    private static final int HISTORY_MARGIN = 32;

    /** Writing the cache costs about as much as reading a few days, so it waits until it lacks this many. */
    private static final int DAYS_WORTH_SAVING = 16;

    private final Sweep.Input input;
    private final EntityRange range;
    private final boolean hasHistory;
    private final Dictionary entities;
    private final Domains domains;
    private final History history;
    private final Deque<LooseTiles> loose = new ArrayDeque<>();
    private final NavigableMap<LocalDate, Long> withoutEntity = new TreeMap<>();
    private final LocalDate last;

    /** The last day that lies in no window with a start. */
    private final LocalDate beforeWindows;

    /** The days after this one get tiles; those up to it are history, or are not needed. */
    private LocalDate after;

    private long looseBytes;

    /** The tiles would not fit in memory; these parts of the range may. */
    static final class TooLarge extends Failure {
        final transient List<EntityRange> parts;

        TooLarge(List<EntityRange> parts) {
            super(Exit.BUG, "a range of entities was not split", null);
            this.parts = parts;
        }
    }

    TileLoader(Sweep.Input input, EntityRange range, LocalDate firstSnapshot, LocalDate lastSnapshot) {
        this.input = input;
        this.range = range;
        hasHistory = input.blueprint().set().window().isAll();
        entities = new Dictionary(input.blueprint().entityTypes());
        domains = new Domains(input.blueprint());
        history = new History(entities, domains);
        last = lastSnapshot;
        beforeWindows = firstSnapshot.minusDays(input.blueprint().longestWithStart());
        after = hasHistory ? beforeWindows.minusDays(HISTORY_MARGIN) : beforeWindows;
    }

    Tiles load() {
        TileCache cache = range.equals(EntityRange.ALL) ? input.cache() : null;
        LocalDate built = last;
        boolean worthSaving;
        Tiles tiles;
        try (TileCache.Opened cached = cache == null ? null : cache.open()) {
            worthSaving = cached == null || !last.isBefore(cached.contents().last());
            if (cached != null && serves(cached)) {
                built = cached.contents().built();
                worthSaving &= days(cached.goodThrough(), last) >= DAYS_WORTH_SAVING
                        || days(cached.contents().after(), after) >= 2 * DAYS_WORTH_SAVING;
                restore(cached);
            } else {
                read(start(), last);
            }
            if (hasHistory) {
                loose.addFirst(history.asTiles(after));
            }
            tiles = new Tiles(input.blueprint(), entities, domains, loose, withoutEntity, input.threads());
        }
        loose.clear();
        if (cache != null && worthSaving) {
            cache.save(input.blueprint(), tiles, after, last, built);
        }
        tiles.freeze(input.threads());
        return tiles;
    }

    private boolean serves(TileCache.Opened cached) {
        TileCache.Contents contents = cached.contents();
        if (contents.bytes() * HEADROOM > input.memory()) {
            return false;
        }
        if (hasHistory) {
            return !contents.after().isAfter(beforeWindows);
        }
        long span = days(contents.after(), contents.last());
        // Values that have left the window stay in the domains, until the tiles are made afresh.
        boolean isOld =
                domains.all().stream().anyMatch(domain -> !domain.isOrdered()) && days(contents.built(), last) > span;
        return !isOld && 4 * days(later(after, contents.after()), earlier(last, cached.goodThrough())) >= span;
    }

    /** Each entity's days must ascend, so the cache serves only up to the first day that has changed. */
    private void restore(TileCache.Opened cached) {
        LooseTiles tiles = cached.file()
                .restore(input.blueprint(), entities, domains, cached.contents().bytes());
        LocalDate through = earlier(last, cached.goodThrough());
        LocalDate from = hasHistory ? start() : later(after, cached.contents().after());
        if (hasHistory) {
            after = later(after, cached.contents().after());
            history.add(tiles.copy().keepBetween(from, earlier(after, through)));
        }
        read(start(), from);
        withoutEntity.putAll(cached.contents().withoutEntity().subMap(from, false, through, true));
        keep(tiles.keepBetween(later(after, from), through));
        read(through, last);
    }

    /** The day before the first whose events are needed. */
    private LocalDate start() {
        return hasHistory ? LocalDate.MIN : after;
    }

    private void keep(LooseTiles tiles) {
        loose.add(tiles);
        looseBytes += tiles.bytes();
    }

    /** Reads the days after one and up to another, several queries at once, but takes their tiles in order. */
    private void read(LocalDate from, LocalDate through) {
        List<NavigableMap<LocalDate, List<DataFile>>> queries = queries(from, through);
        Map<Integer, Tiler> waiting = new HashMap<>();
        AtomicInteger turn = new AtomicInteger();
        AtomicInteger usualKeys = new AtomicInteger();
        Parallel.forEach(
                input.threads(), IntStream.range(0, queries.size()).boxed().toList(), index -> {
                    Tiler tiler = new Tiler(input.blueprint(), range, domains, usualKeys.get());
                    input.duck().scan(input.blueprint().query(input.tables(), files(queries.get(index))), tiler::add);
                    usualKeys.set(tiler.close());
                    synchronized (this) {
                        waiting.put(index, tiler);
                        for (Tiler next; (next = waiting.remove(turn.get())) != null; turn.incrementAndGet()) {
                            take(next, queries.get(turn.get()).lastKey());
                        }
                    }
                });
    }

    private void take(Tiler tiler, LocalDate lastDay) {
        withoutEntity.putAll(tiler.withoutEntity());
        if (lastDay.isAfter(after)) {
            keep(tiler.finish(entities));
        } else {
            history.add(tiler.finish(entities));
        }
        requireRoom(lastDay);
    }

    private void requireRoom(LocalDate loadedThrough) {
        double needed = HEADROOM * (looseBytes + history.bytes()) + entities.bytes() + domains.bytes();
        if (needed <= input.memory() || entities.size() < 2) {
            return;
        }
        int[] weights = new int[entities.size()];
        Arrays.fill(weights, 1);
        loose.forEach(tiles -> IntStream.of(tiles.entities())
                .filter(entity -> entity != LooseTiles.LEFT_OUT)
                .forEach(entity -> weights[entity]++));
        double whole = needed * rows(last) / Math.max(1, rows(loadedThrough));
        // The guess rests on a part of the days, so it leaves a margin, and a part that is still too large is split
        // again.
        int parts = (int) Math.min(32, Math.ceil(1.1 * whole / input.memory()));
        throw new TooLarge(range.split(input.blueprint().entityTypes(), entities, weights, parts));
    }

    /** Groups of whole days, none of which spans the end of history. */
    private List<NavigableMap<LocalDate, List<DataFile>>> queries(LocalDate from, LocalDate through) {
        List<NavigableMap<LocalDate, List<DataFile>>> queries = new ArrayList<>();
        NavigableMap<LocalDate, List<DataFile>> group = new TreeMap<>();
        long rows = ROWS_PER_QUERY;
        for (Map.Entry<LocalDate, List<DataFile>> day :
                input.files().subMap(from, false, through, true).entrySet()) {
            if (rows >= ROWS_PER_QUERY
                    || day.getKey().isAfter(after) != group.lastKey().isAfter(after)) {
                group = new TreeMap<>();
                queries.add(group);
                rows = 0;
            }
            group.put(day.getKey(), day.getValue());
            rows += DataFile.rows(day.getValue());
        }
        return queries;
    }

    private long rows(LocalDate through) {
        return DataFile.rows(files(input.files().subMap(start(), false, through, true)));
    }

    private static List<DataFile> files(Map<LocalDate, List<DataFile>> days) {
        return days.values().stream().flatMap(List::stream).toList();
    }

    private static long days(LocalDate from, LocalDate to) {
        return ChronoUnit.DAYS.between(from, to);
    }

    private static LocalDate earlier(LocalDate one, LocalDate other) {
        return one.isBefore(other) ? one : other;
    }

    private static LocalDate later(LocalDate one, LocalDate other) {
        return one.isAfter(other) ? one : other;
    }
}
