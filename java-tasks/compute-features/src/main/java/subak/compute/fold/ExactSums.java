package subak.compute.fold;

import java.util.stream.LongStream;
import subak.core.Failure;
import subak.engine.InVector;

/** Sums of integers or decimals, in 128 bits. The high halves take no memory until some sum needs one. */
public final class ExactSums extends Cells {
    private static final int LOW = 0;
    private static final int HIGH = 1;

    private final String operand;
    private boolean accumulated;

    ExactSums(String operand) {
        super(2);
        this.operand = operand;
    }

    public long low(int cell) {
        return slots[LOW][cell];
    }

    public long high(int cell) {
        return slots[HIGH].length == 0 ? low(cell) >> 63 : slots[HIGH][cell];
    }

    public boolean fitsLong(int cell) {
        return high(cell) == low(cell) >> 63;
    }

    public Failure overflow(String type) {
        return Failure.refused("a sum of " + operand + " overflows " + type
                + "; scale it down, or cast it to a wider type or a double");
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            set(i, values.bits(rows[i]), values.highBits(rows[i]));
        }
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            add(into[i], (ExactSums) source, i);
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        ExactSums theirs = (ExactSums) source;
        if (theirs.accumulated) {
            long[] before = theirs.slots[LOW];
            for (int i = 0; i < count; i++) {
                add(into[i], before[to[i]] - before[from[i]]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                for (int cell = from[i]; cell < to[i]; cell++) {
                    add(into[i], theirs, cell);
                }
            }
        }
    }

    /** Only where no run of cells could have a sum beyond 64 bits.  */
    @Override
    public void freeze() {
        long magnitudes = 0;
        for (long low : slots[LOW]) {
            magnitudes |= low ^ (low >> 63);
        }
        accumulated = slots[HIGH].length == 0 && magnitudes < Long.MAX_VALUE / slots[LOW].length;
        if (accumulated) {
            accumulate(slots[LOW]);
        }
    }

    @Override
    protected int length(int slot, int count) {
        return slot == HIGH && slots[HIGH].length == 0 ? 0 : count;
    }

    private void add(int cell, ExactSums other, int otherCell) {
        if (other.fitsLong(otherCell)) {
            add(cell, other.low(otherCell));
        } else {
            add(cell, other.low(otherCell), other.high(otherCell));
        }
    }

    private void add(int cell, long value) {
        long low = low(cell);
        long sum = low + value;
        if (slots[HIGH].length == 0 && ((low ^ sum) & (value ^ sum)) >= 0) {
            slots[LOW][cell] = sum;
        } else {
            add(cell, value, value >> 63);
        }
    }

    private void add(int cell, long addedLow, long addedHigh) {
        long low = low(cell);
        long high = high(cell);
        long newLow = low + addedLow;
        long newHigh = high + addedHigh + (((low & addedLow) | ((low | addedLow) & ~newLow)) >>> 63);
        if (((high ^ newHigh) & (addedHigh ^ newHigh)) < 0) {
            throw overflow("38 digits");
        }
        set(cell, newLow, newHigh);
    }

    private void set(int cell, long low, long high) {
        slots[LOW][cell] = low;
        if (slots[HIGH].length == 0) {
            if (high == low >> 63) {
                return;
            }
            slots[HIGH] = LongStream.of(slots[LOW]).map(each -> each >> 63).toArray();
        }
        slots[HIGH][cell] = high;
    }
}
