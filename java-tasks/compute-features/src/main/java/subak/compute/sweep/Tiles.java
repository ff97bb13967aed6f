package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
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

    private final Map<Measure, Cells> cells = new ConcurrentHashMap<>();
    private final NavigableMap<LocalDate, Long> withoutEntity;

    /** Groups the loose tiles by a counting sort, letting go of each measure's as soon as it is copied. */
    Tiles(
            Blueprint blueprint,
            Dictionary entities,
            Domains domains,
            List<LooseTiles> loose,
            NavigableMap<LocalDate, Long> withoutEntity,
            int threads) {
        this.entities = entities;
        this.domains = domains;
        this.withoutEntity = withoutEntity;
        order = entities.sorted();
        int[] next = new int[order.length];
        for (LooseTiles tiles : loose) {
            for (int entity : tiles.entities()) {
                next[entity]++;
            }
        }
        starts = new int[order.length + 1];
        for (int rank = 0; rank < order.length; rank++) {
            starts[rank + 1] = Math.addExact(starts[rank], next[order[rank]]);
            next[order[rank]] = starts[rank];
        }
        days = new int[starts[order.length]];
        for (LooseTiles tiles : loose) {
            int[] places = tiles.entities();
            for (int tile = 0; tile < places.length; tile++) {
                places[tile] = next[places[tile]]++;
                days[places[tile]] = tiles.days()[tile];
            }
        }
        List<Measure> measures = blueprint.measures();
        Parallel.forEach(threads, IntStream.range(0, measures.size()).boxed().toList(), index -> {
            Measure measure = measures.get(index);
            Cells grouped = measure.newCells(domains.of(measure), days.length);
            for (LooseTiles tiles : loose) {
                Indexes.scatter(tiles.cells()[index], tiles.entities(), grouped);
                tiles.cells()[index] = grouped;
            }
            grouped.seal();
            cells.put(measure, grouped);
        });
    }

    Cells cells(Measure measure) {
        return requireNonNull(cells.get(measure));
    }

    long eventsWithoutEntity(Window window, LocalDate day) {
        return withoutEntity.subMap(window.firstDay(day), true, day, true).values().stream()
                .mapToLong(count -> count)
                .sum();
    }
}
