package subak.compute.sweep;

import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import subak.compute.fold.Cells;
import subak.compute.values.Tuples;
import subak.core.Parallel;

/** Tiles in memory, as one block. */
record GroupedTiles(Tuples entities, int[] starts, int firstDay, int lastDay, TileStore.Block all)
        implements TileStore {
    /** Groups loose tiles by a counting sort. */
    static GroupedTiles of(Tuples entities, Domains domains, Collection<LooseTiles> loose, int threads) {
        int[][] orderAndCounts = Parallel.map(
                        threads,
                        List.<Supplier<int[]>>of(entities::sorted, () -> counts(loose, entities.size())),
                        Supplier::get)
                .toArray(int[][]::new);
        int[] order = orderAndCounts[0];
        int[] next = orderAndCounts[1];
        int[] starts = new int[order.length + 1];
        for (int rank = 0; rank < order.length; rank++) {
            starts[rank + 1] = Math.addExact(starts[rank], next[order[rank]]);
            next[order[rank]] = starts[rank];
        }
        int[] days = new int[starts[order.length]];
        loose.forEach(tiles -> place(tiles, next, days));
        List<Cells> cells = Parallel.map(threads, domains.indexes(), measure -> {
            Cells grouped = domains.newCells(measure, days.length + 1);
            Cells unpacked = domains.newCells(measure, 0);
            loose.forEach(tiles -> tiles.scatter(measure, grouped, unpacked));
            grouped.seal();
            grouped.freeze();
            return grouped;
        });
        return new GroupedTiles(
                entities.pick(order),
                starts,
                loose.stream().mapToInt(LooseTiles::firstDay).min().orElse(Integer.MAX_VALUE),
                loose.stream().mapToInt(LooseTiles::lastDay).max().orElse(Integer.MIN_VALUE),
                new Block(0, days, cells));
    }

    @Override
    public IntFunction<Block> reader() {
        return tile -> all;
    }

    private static int[] counts(Collection<LooseTiles> loose, int entities) {
        int[] counts = new int[entities];
        loose.forEach(tiles -> count(tiles.owners(), counts));
        return counts;
    }

    private static void count(int[] owners, int[] counts) {
        for (int entity : owners) {
            counts[entity]++;
        }
    }

    /** Turns each tile's entity into the tile's place among all. */
    private static void place(LooseTiles tiles, int[] next, int[] days) {
        int[] owners = tiles.owners();
        int[] looseDays = tiles.days();
        for (int tile = 0; tile < owners.length; tile++) {
            owners[tile] = next[owners[tile]]++;
            days[owners[tile]] = looseDays[tile];
        }
    }
}
