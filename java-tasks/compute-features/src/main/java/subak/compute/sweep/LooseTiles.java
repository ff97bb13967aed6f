package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import subak.compute.fold.Cells;

/**
 * Tiles that are not yet grouped, among which each entity's days ascend.
 *
 * @param entities each tile's entity, or {@link #LEFT_OUT}
 * @param days as days since 1970
 * @param cellBytes the memory that the cells take, once they are read
 */
record LooseTiles(int[] entities, int[] days, Columns cells, long cellBytes) {
    static final int LEFT_OUT = -1;

    /** The tiles' cells, a column for each measure. */
    interface Columns {
        /** Folds each tile's cell, in order, onto the cell of the target that {@code into} names for it, if any. */
        void scatter(int measure, int[] into, Cells target);
    }

    /** Each column can be scattered once, and its memory is then let go. */
    static LooseTiles of(int[] entities, int[] days, List<Cells> cells) {
        Map<Integer, Cells> unread = new ConcurrentHashMap<>();
        cells.forEach(column -> unread.put(unread.size(), column));
        return new LooseTiles(
                entities,
                days,
                (measure, into, target) ->
                        Indexes.scatter(requireNonNull(unread.remove(measure)), 0, into, 0, into.length, target),
                cells.stream().mapToLong(Cells::bytes).sum());
    }

    LooseTiles copy() {
        return new LooseTiles(entities.clone(), days, cells, cellBytes);
    }

    /** Leaves out all but the tiles of the days after one and up to another. */
    LooseTiles keepBetween(LocalDate after, LocalDate last) {
        long low = after.toEpochDay();
        long high = last.toEpochDay();
        for (int tile = 0; tile < entities.length; tile++) {
            // The sign bit, spread over the whole number, leaves a tile out without a branch.
            entities[tile] |= (int) (((days[tile] - low - 1) | (high - days[tile])) >> 63);
        }
        return this;
    }

    long bytes() {
        return 2L * Integer.BYTES * entities.length + cellBytes;
    }
}
