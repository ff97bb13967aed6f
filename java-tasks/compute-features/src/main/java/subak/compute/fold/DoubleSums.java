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
        for (int i = 0; i < count; i++) {
            slots[SUM][i] = values.bits(rows[i]);
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        long[] sums = source.slots[SUM];
        long[] errors = source.slots[ERROR];
        for (int i = 0; i < count; i++) {
            double sum = longBitsToDouble(slots[SUM][into[i]]);
            double error = longBitsToDouble(slots[ERROR][into[i]]);
            for (int cell = from[i]; cell < to[i]; cell++) {
                double added = longBitsToDouble(sums[cell]);
                double next = sum + added;
                // Knuth's two-sum: exactly what the addition lost.
                double taken = next - sum;
                error += ((sum - (next - taken)) + (added - taken)) + longBitsToDouble(errors[cell]);
                sum = next;
            }
            slots[SUM][into[i]] = doubleToRawLongBits(sum);
            slots[ERROR][into[i]] = doubleToRawLongBits(error);
        }
    }
}
