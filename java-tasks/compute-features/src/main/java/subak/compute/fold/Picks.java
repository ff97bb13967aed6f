package subak.compute.fold;

import java.util.Arrays;
import subak.compute.values.Domain;
import subak.engine.InVector;

/** One of the values: the least, the greatest, the first or the last. */
public final class Picks extends Cells {
    private static final int CODE = 0;

    /** A bit for each cell, set if it has a value. */
    private static final int PRESENT = 1;

    private final Fold fold;
    private final Domain domain;

    /** Whether an empty cell holds a code that can never be picked. */
    private boolean padded;

    Picks(Fold fold, Domain domain) {
        super(2);
        this.fold = fold;
        this.domain = domain;
    }

    public boolean has(int cell) {
        return (slots[PRESENT][cell >> 6] & 1L << cell) != 0;
    }

    public long code(int cell) {
        return slots[CODE][cell];
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        domain.encode(values, rows, count, slots[CODE]);
        Arrays.fill(slots[PRESENT], -1);
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        Picks theirs = (Picks) source;
        for (int i = 0; i < count; i++) {
            int first = from[i];
            while (first < to[i] && !theirs.has(first)) {
                first++;
            }
            if (first < to[i]) {
                int cell = into[i];
                slots[CODE][cell] = theirs.pick(has(cell) ? code(cell) : theirs.code(first), first, to[i]);
                slots[PRESENT][cell >> 6] |= 1L << cell;
            }
        }
    }

    /** Picks from an earlier value and a run of cells whose first has a value. */
    private long pick(long earlier, int from, int to) {
        if (fold == Fold.FIRST) {
            return earlier;
        }
        if (fold == Fold.LAST) {
            int last = to - 1;
            while (!has(last)) {
                last--;
            }
            return code(last);
        }
        long best = earlier;
        if (padded) {
            // With every bit flipped, the least is the greatest, and the loop needs no branch that depends on the
            // values.
            long flip = fold == Fold.LEAST ? -1 : 0;
            long[] codes = slots[CODE];
            best ^= flip;
            for (int cell = from; cell < to; cell++) {
                best = Math.max(best, codes[cell] ^ flip);
            }
            return best ^ flip;
        }
        for (int cell = from; cell < to; cell++) {
            if (has(cell) && (domain.compare(code(cell), best) < 0) == (fold == Fold.LEAST)) {
                best = code(cell);
            }
        }
        return best;
    }

    @Override
    public void freeze() {
        padded = domain.isOrdered() && (fold == Fold.LEAST || fold == Fold.GREATEST);
        long[] present = slots[PRESENT];
        for (int word = 0; padded && word < present.length; word++) {
            for (long absent = ~present[word]; absent != 0; absent &= absent - 1) {
                int cell = word * Long.SIZE + Long.numberOfTrailingZeros(absent);
                if (cell < slots[CODE].length) {
                    slots[CODE][cell] = fold == Fold.LEAST ? Long.MAX_VALUE : Long.MIN_VALUE;
                }
            }
        }
    }

    @Override
    protected int length(int slot, int count) {
        return slot == PRESENT ? count / Long.SIZE + 1 : count;
    }
}
