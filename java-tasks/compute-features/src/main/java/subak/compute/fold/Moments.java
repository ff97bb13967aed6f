package subak.compute.fold;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import java.util.Arrays;
import subak.engine.InVector;

/**
 * The count, the mean, and the sums of the powers of distances from the mean, merged by the pairwise formulas of Chan and
 * Pébay. Unlike sums of raw powers, they lose nothing when the values are large and close together.
 */
public final class Moments extends Cells {
    private static final int COUNT = 0;
    private static final int MEAN = 1;

    /** Slot {@code n} holds the sum of the {@code n}th powers, up to this one. */
    Moments(int highestPower) {
        super(highestPower + 1);
    }

    public long count(int cell) {
        return slots[COUNT][cell];
    }

    public double sumOfPowers(int power, int cell) {
        return longBitsToDouble(slots[power][cell]);
    }

    @Override
    public void read(InVector values, int[] rows, int count) {
        Arrays.fill(slots[COUNT], 1);
        values.bits(rows, count, slots[MEAN]);
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            add(into[i], (Moments) source, i);
        }
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            for (int cell = from[i]; cell < to[i]; cell++) {
                add(into[i], (Moments) source, cell);
            }
        }
    }

    private void add(int cell, Moments other, int otherCell) {
        if (count(cell) == 0) {
            for (int slot = 0; slot < slots.length; slot++) {
                slots[slot][cell] = other.slots[slot][otherCell];
            }
        } else if (other.count(otherCell) > 0) {
            merge(cell, other, otherCell);
        }
    }

    private void merge(int cell, Moments other, int otherCell) {
        double a = (double) count(cell);
        double b = (double) other.count(otherCell);
        double mean = longBitsToDouble(slots[MEAN][cell]);
        double distance = longBitsToDouble(other.slots[MEAN][otherCell]) - mean;
        double step = distance / (a + b);
        double spread = distance * step * a * b;
        double a2 = sumOfPowers(2, cell);
        double b2 = other.sumOfPowers(2, otherCell);
        if (slots.length > 3) {
            double a3 = sumOfPowers(3, cell);
            double b3 = other.sumOfPowers(3, otherCell);
            slots[4][cell] = doubleToRawLongBits(sumOfPowers(4, cell)
                    + other.sumOfPowers(4, otherCell)
                    + step * step * (spread * (a * a - a * b + b * b) + 6 * (a * a * b2 + b * b * a2))
                    + 4 * step * (a * b3 - b * a3));
            slots[3][cell] = doubleToRawLongBits(a3 + b3 + step * (spread * (a - b) + 3 * (a * b2 - b * a2)));
        }
        slots[2][cell] = doubleToRawLongBits(a2 + b2 + spread);
        slots[MEAN][cell] = doubleToRawLongBits(mean + step * b);
        slots[COUNT][cell] += other.count(otherCell);
    }
}
