package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.values.Dictionary;
import subak.core.Parallel;
import subak.core.project.Window;

/** Tiles grouped by entity, in entity order and then by day, so that any window of an entity is one run of cells. */
final class Tiles {
    final Dictionary entities;
    final Domains domains;

    /** The entities' numbers, in order. */
    final int[] order;

    /** Where the tiles of each entity in {@link #order} start, and last where they all end. */
    final int[] starts;

    /** Each tile's day, as days since 1970. */
    final int[] days;

    /** By day, the events that were left out for a null entity. */
    final NavigableMap<LocalDate, Long> withoutEntity;

    private final Map<Measure, Cells> cells = new ConcurrentHashMap<>();

    /** Groups the loose tiles by a counting sort, letting go of each measure's as soon as it is copied. */
    Tiles(
            Blueprint blueprint,
            Dictionary entities,
            Domains domains,
            Collection<LooseTiles> loose,
            NavigableMap<LocalDate, Long> withoutEntity,
            int threads) {
        this.entities = entities;
        this.domains = domains;
        this.withoutEntity = withoutEntity;
        order = entities.sorted();
        int[] next = new int[order.length];
        loose.forEach(tiles -> count(tiles.entities(), next));
        starts = new int[order.length + 1];
        for (int rank = 0; rank < order.length; rank++) {
            starts[rank + 1] = Math.addExact(starts[rank], next[order[rank]]);
            next[order[rank]] = starts[rank];
        }
        days = new int[starts[order.length]];
        loose.forEach(tiles -> place(tiles.entities(), tiles.days(), next));
        List<Measure> measures = blueprint.measures();
        Parallel.forEach(threads, IntStream.range(0, measures.size()).boxed().toList(), index -> {
            Measure measure = measures.get(index);
            Cells grouped = measure.newCells(domains.of(measure), days.length + 1);
            loose.forEach(tiles -> tiles.cells().scatter(index, tiles.entities(), grouped));
            grouped.seal();
            cells.put(measure, grouped);
        });
    }

    /** After this they serve only for windows. */
    void freeze(int threads) {
        Parallel.forEach(threads, List.copyOf(cells.values()), Cells::freeze);
    }

    long bytes() {
        return entities.bytes()
                + domains.bytes()
                + 2L * Integer.BYTES * days.length
                + cells.values().stream().mapToLong(Cells::bytes).sum();
    }

    Cells cells(Measure measure) {
        return requireNonNull(cells.get(measure));
    }

    long eventsWithoutEntity(Window window, LocalDate day) {
        return withoutEntity.subMap(window.firstDay(day), true, day, true).values().stream()
                .mapToLong(count -> count)
                .sum();
    }

    private static void count(int[] owners, int[] counts) {
        for (int entity : owners) {
            if (entity != LooseTiles.LEFT_OUT) {
                counts[entity]++;
            }
        }
    }

    /** Turns each tile's entity into the tile's place among all. */
    private void place(int[] owners, int[] looseDays, int[] next) {
        for (int tile = 0; tile < owners.length; tile++) {
            if (owners[tile] != LooseTiles.LEFT_OUT) {
                owners[tile] = next[owners[tile]]++;
                days[owners[tile]] = looseDays[tile];
            }
        }
    }
}
