package subak.compute.sweep;

import java.time.LocalDate;
import java.util.stream.Stream;
import subak.compute.fold.Cells;

/**
 * Tiles that are not yet grouped, among which each entity's days ascend.
 *
 * @param entities each tile's entity, or {@link #LEFT_OUT}
 * @param days as days since 1970
 * @param cells one column for each measure
 */
record LooseTiles(int[] entities, int[] days, Cells[] cells) {
    static final int LEFT_OUT = -1;

    /** The tiles of the days after one and up to another. */
    LooseTiles between(LocalDate after, LocalDate last) {
        long low = after.toEpochDay();
        long high = last.toEpochDay();
        int[] kept = new int[entities.length];
        for (int tile = 0; tile < kept.length; tile++) {
            // The sign bit, spread over the whole number, leaves a tile out without a branch.
            kept[tile] = entities[tile] | (int) (((days[tile] - low - 1) | (high - days[tile])) >> 63);
        }
        return new LooseTiles(kept, days, cells);
    }

    long bytes() {
        return 2L * Integer.BYTES * entities.length
                + Stream.of(cells).mapToLong(Cells::bytes).sum();
    }
}
