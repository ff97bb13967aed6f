package subak.engine;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** Sorts rows by a number each, with no comparing, and then compares only those that tie. */
public final class RowOrder {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    /** So few rows are sorted sooner where they lie. */
    private static final int SHORT_TIE = 12;

    private long[] keys;
    private int[] rows;

    /** Takes over the keys, one for each row, which compare as unsigned numbers. */
    public RowOrder(long[] keys) {
        this.keys = keys;
        rows = numbers(keys.length);
        sortByKeys(differingBits(keys));
    }

    private static int[] numbers(int count) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = i;
        }
        return numbers;
    }

    private static long differingBits(long[] keys) {
        long differing = 0;
        for (long key : keys) {
            differing |= key ^ keys[0];
        }
        return differing;
    }

    /** How many pairs of rows share a key. */
    public long tiedPairs() {
        long pairs = 0;
        for (int i = 1, before = 0; i < keys.length; i++) {
            before = keys[i] == keys[i - 1] ? before + 1 : 0;
            pairs += before;
        }
        return pairs;
    }

    /** The rows' numbers in order. */
    public int[] settled(IntBinaryOperator ties) {
        for (int start = 0, end = 1; start < keys.length; start = end++) {
            while (end < keys.length && keys[end] == keys[start]) {
                end++;
            }
            if (end - start > 1) {
                settle(start, end, ties);
            }
        }
        return rows;
    }

    private void settle(int start, int end, IntBinaryOperator ties) {
        if (end - start > SHORT_TIE) {
            System.arraycopy(
                    IndirectSort.mergesort(Arrays.copyOfRange(rows, start, end), ties), 0, rows, start, end - start);
            return;
        }
        for (int next = start + 1; next < end; next++) {
            int row = rows[next];
            int at = next;
            for (; at > start && ties.applyAsInt(rows[at - 1], row) > 0; at--) {
                rows[at] = rows[at - 1];
            }
            rows[at] = row;
        }
    }

    private void sortByKeys(long differing) {
        long[] spareKeys = new long[keys.length];
        int[] spareRows = new int[keys.length];
        for (int shift = Long.numberOfTrailingZeros(differing);
                shift < Long.SIZE - Long.numberOfLeadingZeros(differing);
                shift += DIGIT_BITS) {
            long[] oldKeys = keys;
            int[] oldRows = rows;
            keys = spareKeys;
            rows = spareRows;
            scatter(oldKeys, oldRows, shift, starts(oldKeys, shift, DIGITS));
            spareKeys = oldKeys;
            spareRows = oldRows;
        }
    }

    /** Where the keys with each digit start, once sorted by it. The number of digits is a power of two. */
    public static int[] starts(long[] keys, int shift, int digits) {
        int[] starts = new int[digits + 1];
        for (long key : keys) {
            starts[((int) (key >>> shift) & (digits - 1)) + 1]++;
        }
        for (int digit = 0; digit < digits; digit++) {
            starts[digit + 1] += starts[digit];
        }
        return starts;
    }

    private void scatter(long[] oldKeys, int[] oldRows, int shift, int[] next) {
        for (int i = 0; i < oldKeys.length; i++) {
            int place = next[(int) (oldKeys[i] >>> shift) & (DIGITS - 1)]++;
            keys[place] = oldKeys[i];
            rows[place] = oldRows[i];
        }
    }
}
