package subak.compute.sweep;

import java.util.stream.Stream;
import subak.compute.fold.Cells;

/**
 * Tiles in the order that they were found, in which each entity's days ascend.
 *
 * @param days as days since 1970
 * @param cells one column for each measure
 */
record LooseTiles(int[] entities, int[] days, Cells[] cells) {
    long bytes() {
        return 2L * Integer.BYTES * entities.length
                + Stream.of(cells).mapToLong(Cells::bytes).sum();
    }
}
