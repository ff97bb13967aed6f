package subak.compute.sweep;

import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import subak.compute.values.Tuples;
import subak.core.project.Window;

/**
 * All that some snapshots need for a range of entities.
 *
 * @param entities in order; an entity's place among them is its rank
 * @param layers oldest first, with no day in two
 * @param withoutEntity by day, the events that were left out for a null entity
 */
record Tiles(Tuples entities, List<Layer> layers, Domains domains, NavigableMap<LocalDate, Long> withoutEntity) {
    /**
     * A store's tiles of the days after one and up to another.
     *
     * @param starts where the tiles of each rank start, and last where they all end
     */
    record Layer(TileStore store, int[] starts, int after, int through) {}

    static Tiles of(TileStore all, Domains domains, NavigableMap<LocalDate, Long> withoutEntity) {
        return new Tiles(
                all.entities(),
                List.of(new Layer(all, all.starts(), Integer.MIN_VALUE, Integer.MAX_VALUE)),
                domains,
                withoutEntity);
    }

    /** The cached tiles up to a day, with the fresh ones of the days before and after them. */
    static Tiles around(
            TileStore cached,
            int through,
            TileStore fresh,
            Domains domains,
            NavigableMap<LocalDate, Long> withoutEntity) {
        Tuples old = cached.entities();
        Tuples added = fresh.entities();
        int most = old.size() + added.size();
        Tuples all = old.emptyLike(most);
        int[] cachedStarts = new int[most + 1];
        int[] freshStarts = new int[most + 1];
        for (int left = 0, right = 0; left < old.size() || right < added.size(); ) {
            int order = left == old.size() ? 1 : right == added.size() ? -1 : old.compare(left, added, right);
            all.append(order <= 0 ? old : added, order <= 0 ? left : right);
            left += order <= 0 ? 1 : 0;
            right += order >= 0 ? 1 : 0;
            cachedStarts[all.size()] = cached.starts()[left];
            freshStarts[all.size()] = fresh.starts()[right];
        }
        int before = cached.firstDay() - 1;
        return new Tiles(
                all,
                List.of(
                        new Layer(fresh, freshStarts, Integer.MIN_VALUE, before),
                        new Layer(cached, cachedStarts, before, through),
                        new Layer(fresh, freshStarts, through, Integer.MAX_VALUE)),
                domains,
                withoutEntity);
    }

    long eventsWithoutEntity(Window window, LocalDate day) {
        return withoutEntity.subMap(window.firstDay(day), true, day, true).values().stream()
                .mapToLong(count -> count)
                .sum();
    }
}
