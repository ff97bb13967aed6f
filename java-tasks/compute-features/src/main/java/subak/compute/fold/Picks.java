package subak.compute.fold;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import subak.compute.values.Domain;
import subak.engine.InVector;

/** One of the values: the least, the greatest, the first or the last. */
public final class Picks extends Cells {
    private static final int CODE = 0;
    /** A bit for each cell, set if it has a value. */
    private static final int PRESENT = 1;
    /** With more cells than this for each row, a loop for each row is quicker than one pass over them all. */
    private static final int SHORT_RUN = 40;

    private final Fold fold;
    private final Domain domain;
    /** With every bit flipped, the least is the greatest. */
    private final long flip;
    /** Whether the empty cells, and no others, hold the code that can never be picked. */
    private boolean padded;
    /** The cells before this one all have values. */
    private int firstEmpty;

    Picks(Fold fold, Domain domain) {
        super(2);
        this.fold = fold;
        this.domain = domain;
        flip = fold == Fold.LEAST ? -1 : 0;
    }

    /** Each cell's code, or anything if it is empty. */
    public long[] codes() {
        return slots[CODE];
    }

    /** A bit for each cell that has a value. */
    public long[] present() {
        return slots[PRESENT];
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        domain.encode(values, rows, count, slots[CODE]);
        Arrays.fill(slots[PRESENT], -1);
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        Picks theirs = (Picks) source;
        long[] codes = theirs.codes();
        for (int i = 0; i < count; i++) {
            if (theirs.has(i)) {
                offer(into[i], codes[i]);
            }
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        Picks theirs = (Picks) source;
        for (int i = 0; i < count; i++) {
            // Only one cell of a run can be the first or the last.
            int step = fold == Fold.LAST ? -1 : 1;
            for (int cell = step > 0 ? from[i] : to[i] - 1; cell >= from[i] && cell < to[i]; cell += step) {
                if (theirs.has(cell)) {
                    offer(into[i], theirs.codes()[cell]);
                    if (fold == Fold.FIRST || fold == Fold.LAST) {
                        break;
                    }
                }
            }
        }
    }

    /** Runs of a few cells each would have the processor guess wrong at every end, so these ways have no branch. */
    @Override
    public void foldWindows(Runs runs, Map<Integer, Cells> byWindow) {
        int start = runs.from[Collections.max(byWindow.keySet())][0];
        int end = runs.to[runs.count - 1];
        if (padded && end - start <= SHORT_RUN * runs.count) {
            long[] best = bestToEndOfRun(runs, start, end);
            byWindow.forEach(
                    (window, cells) -> ((Picks) cells).takeBest(best, start, runs.from[window], runs.to, runs.count));
        } else if (fold == Fold.LAST && end <= firstEmpty) {
            byWindow.forEach(
                    (window, cells) -> ((Picks) cells).takeLast(codes(), runs.from[window], runs.to, runs.count));
        } else {
            super.foldWindows(runs, byWindow);
        }
    }

    @Override
    public void freeze() {
        long[] present = present();
        int word = 0;
        while (word < present.length - 1 && present[word] == -1) {
            word++;
        }
        firstEmpty = word * Long.SIZE + Long.numberOfTrailingZeros(~present[word]);
        long never = Long.MIN_VALUE ^ flip;
        padded = domain.isOrdered() && (fold == Fold.LEAST || fold == Fold.GREATEST) && !holds(never);
        for (; padded && word < present.length; word++) {
            for (long absent = ~present[word]; absent != 0; absent &= absent - 1) {
                int cell = word * Long.SIZE + Long.numberOfTrailingZeros(absent);
                if (cell < codes().length) {
                    codes()[cell] = never;
                }
            }
        }
    }

    @Override
    protected int length(int slot, int count) {
        return slot == PRESENT ? count / Long.SIZE + 1 : count;
    }

    private boolean has(int cell) {
        return (slots[PRESENT][cell >> 6] & 1L << cell) != 0;
    }

    private boolean holds(long wanted) {
        for (long code : codes()) {
            if (code == wanted) {
                return true;
            }
        }
        return false;
    }

    /** Takes a value that comes after those that the cell has seen. */
    private void offer(int cell, long code) {
        long[] codes = codes();
        if (!has(cell)) {
            slots[PRESENT][cell >> 6] |= 1L << cell;
            codes[cell] = code;
        } else if (fold == Fold.LAST
                || (fold != Fold.FIRST && (domain.compare(code, codes[cell]) < 0) == (fold == Fold.LEAST))) {
            codes[cell] = code;
        }
    }

    /** At {@code cell - start + 1}, the greatest flipped code from that cell to the end of its run. */
    private long[] bestToEndOfRun(Runs runs, int start, int end) {
        long[] best = runs.scratch(end - start + 2);
        Arrays.fill(best, 0, end - start + 1, Long.MAX_VALUE);
        for (int row = 0; row < runs.count; row++) {
            best[runs.to[row] - start] = Long.MIN_VALUE;
        }
        long[] codes = codes();
        long soFar = Long.MIN_VALUE;
        for (int at = end - start; at > 0; at--) {
            soFar = Math.max(codes[start + at - 1] ^ flip, Math.min(soFar, best[at]));
            best[at] = soFar;
        }
        return best;
    }

    private void takeBest(long[] best, int start, int[] from, int[] to, int count) {
        long[] codes = codes();
        long[] present = present();
        for (int row = 0; row < count; row++) {
            long found = select((from[row] - to[row]) >> 31, best[from[row] - start + 1], Long.MIN_VALUE);
            long earlier = select(present[row >> 6] << ~row >> 63, codes[row] ^ flip, Long.MIN_VALUE);
            codes[row] = Math.max(found, earlier) ^ flip;
            long above = found ^ Long.MIN_VALUE;
            present[row >> 6] |= (above | -above) >>> 63 << row;
        }
    }

    private void takeLast(long[] theirs, int[] from, int[] to, int count) {
        long[] codes = codes();
        long[] present = present();
        for (int row = 0; row < count; row++) {
            int any = (from[row] - to[row]) >> 31;
            codes[row] = select(any, theirs[(to[row] - 1) & any], codes[row]);
            present[row >> 6] |= (long) -any << row;
        }
    }

    /** The mask has all its bits set, or none. */
    private static long select(long mask, long ifSet, long ifNot) {
        return (ifSet & mask) | (ifNot & ~mask);
    }
}
