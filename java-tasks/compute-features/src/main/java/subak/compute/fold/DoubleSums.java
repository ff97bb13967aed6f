package subak.compute.fold;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import subak.engine.InVector;

/** Sums of doubles that carry their rounding error along, so that a large value does not swallow the small ones. */
public final class DoubleSums extends Cells {
    private static final int SUM = 0;
    private static final int ERROR = 1;

    DoubleSums() {
        super(2);
    }

    public double sum(int cell) {
        return longBitsToDouble(slots[SUM][cell]) + longBitsToDouble(slots[ERROR][cell]);
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        values.bits(rows, count, slots[SUM]);
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            add(into[i], source, i);
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            for (int cell = from[i]; cell < to[i]; cell++) {
                add(into[i], source, cell);
            }
        }
    }

    private void add(int cell, Cells other, int otherCell) {
        double sum = longBitsToDouble(slots[SUM][cell]);
        double added = longBitsToDouble(other.slots[SUM][otherCell]);
        double next = sum + added;
        // Knuth's two-sum: exactly what the addition lost.
        double taken = next - sum;
        double lost = ((sum - (next - taken)) + (added - taken)) + longBitsToDouble(other.slots[ERROR][otherCell]);
        slots[SUM][cell] = doubleToRawLongBits(next);
        slots[ERROR][cell] = doubleToRawLongBits(longBitsToDouble(slots[ERROR][cell]) + lost);
    }
}
