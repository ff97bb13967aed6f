package subak.compute.sweep;

import java.util.List;
import java.util.function.IntFunction;
import subak.compute.fold.Cells;
import subak.compute.values.Tuples;

/** Tiles in order of entity and then day, so that any window of an entity is one run of cells. */
interface TileStore {
    /**
     * The tiles of some whole entities, with their cells frozen.
     *
     * @param first the number of its first tile in the store
     * @param days each tile's, as days since 1970
     * @param cells for each measure
     */
    record Block(int first, int[] days, List<Cells> cells) {
        int end() {
            return first + days.length;
        }
    }

    /** In order. */
    Tuples entities();

    /** Where each entity's tiles start, and last where they all end. */
    int[] starts();

    /** No tile lies before this day. */
    int firstDay();

    /** No tile lies after this day. */
    int lastDay();

    /** Gives one thread the block that holds a tile, for rising tiles. A block lasts until another is asked for. */
    IntFunction<Block> reader();
}
