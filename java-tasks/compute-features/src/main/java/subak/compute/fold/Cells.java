package subak.compute.fold;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.compute.values.Saved;
import subak.engine.Feed;
import subak.engine.InVector;

/**
 * A column of partial aggregates. An event, a tile, an entity's history and a window are all cells, and each is made from
 * the one before by {@link #fold}. A new cell is empty, and folding one cell into an empty one copies it exactly.
 */
public abstract class Cells {
    private static final int[] EACH = IntStream.range(0, Feed.CHUNK).toArray();

    /** The state, as parallel arrays. All zeros is an empty cell. */
    protected final long[][] slots;

    protected Cells(int slotCount) {
        slots = new long[slotCount][0];
    }

    /** Makes cell {@code i} from the value in {@code rows[i]}, which is not null. */
    public abstract void read(InVector values, int[] rows, int count);

    /** For each {@code i}, folds the frozen source's cells {@code [from[i], to[i])}, oldest first, onto cell {@code into[i]}. */
    public abstract void fold(Cells source, int[] from, int[] to, int[] into, int count);

    /** Like {@link #fold} for a source that is not frozen, a cell at a time: cell {@code i} onto {@code into[i]}. */
    public abstract void scatter(Cells source, int[] into, int count);

    /** Folds each row's run of these cells, which are frozen, onto that row's cell, for some of the windows. */
    public void foldWindows(Runs runs, Map<Integer, Cells> byWindow) {
        byWindow.forEach((window, cells) -> cells.fold(this, runs.from[window], runs.to, EACH, runs.count));
    }

    /** Called on a day's tiles once all their events are in. */
    public void endOfDay() {
        seal();
    }

    /** Called before cells that were folded onto are read. More may be folded onto them afterwards. */
    public void seal() {}

    /** Called on grouped tiles once nothing more will be folded onto them, so that they can prepare for windows. */
    public void freeze() {}

    /** Makes room for this many cells. */
    public void reserve(int count) {
        if (count > slots[0].length) {
            resize(Math.max(count, slots[0].length + slots[0].length / 2));
        }
    }

    public void resize(int count) {
        for (int slot = 0; slot < slots.length; slot++) {
            slots[slot] = Arrays.copyOf(slots[slot], length(slot, count));
        }
    }

    public void clear() {
        for (long[] slot : slots) {
            Arrays.fill(slot, 0);
        }
    }

    public long bytes() {
        return Stream.of(slots)
                .mapToLong(slot -> (long) Long.BYTES * slot.length)
                .sum();
    }

    /** Saves the first cells, which must be sealed. */
    public void save(Saved.Writer out, int count) {
        for (int slot = 0; slot < slots.length; slot++) {
            out.longs(slots[slot], length(slot, count));
        }
    }

    /** Empty cells may follow those that were saved. Frozen cells must be frozen again. */
    public void restore(Saved.Reader in) {
        Arrays.setAll(slots, slot -> in.longs(slots[slot]));
    }

    /** Turns each value into the sum of those before it, so that any run's sum is one subtraction. The last must be spare. */
    protected static void accumulate(long[] values) {
        long sum = 0;
        for (int cell = 0; cell < values.length; cell++) {
            long value = values[cell];
            values[cell] = sum;
            sum += value;
        }
    }

    /** How long a slot must be for this many cells. */
    protected int length(int slot, int count) {
        return count;
    }
}
