package subak.compute.values;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import subak.core.project.DataType;

/** Sorts tuples by eight bytes of their first column, with no comparing, and compares only those that tie there. */
final class TupleOrder {
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final Tuples tuples;
    private long[] keys;
    private int[] rows;

    private TupleOrder(Tuples tuples) {
        this.tuples = tuples;
        keys = new long[tuples.size];
        rows = new int[tuples.size];
    }

    static int[] of(Tuples tuples) {
        TupleOrder order = new TupleOrder(tuples);
        order.sortByKeys(order.makeKeys());
        order.settleTies();
        return order.rows;
    }

    /** Keys compare as unsigned numbers. Gives the bits in which any differ. */
    private long makeKeys() {
        boolean isText = tuples.types[0].kind() == DataType.Kind.STRING;
        int last = tuples.offsets[1] - 1;
        int shared = isText && !tuples.texts.isEmpty() ? sharedBytes() : 0;
        long[] words = tuples.words;
        long differing = 0;
        for (int row = 0, at = 0; row < rows.length; row++, at += tuples.width) {
            rows[row] = row;
            keys[row] = isText
                    ? tuples.texts.eightBytes(words[at], words[at + 1], shared)
                    : words[at + last] ^ Long.MIN_VALUE;
            differing |= keys[row] ^ keys[0];
        }
        return differing;
    }

    /** How many bytes all the texts start with. */
    private int sharedBytes() {
        long[] words = tuples.words;
        byte[] first = tuples.texts.utf8(words[0], words[1]);
        int shared = first.length;
        for (int at = 0; at < rows.length * tuples.width && shared > 0; at += tuples.width) {
            int differs = Arrays.mismatch(first, tuples.texts.utf8(words[at], words[at + 1]));
            shared = differs < 0 ? shared : Math.min(shared, differs);
        }
        return shared;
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
            scatter(oldKeys, oldRows, shift, starts(oldKeys, shift));
            spareKeys = oldKeys;
            spareRows = oldRows;
        }
    }

    private static int[] starts(long[] keys, int shift) {
        int[] starts = new int[DIGITS + 1];
        for (long key : keys) {
            starts[((int) (key >>> shift) & (DIGITS - 1)) + 1]++;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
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

    private void settleTies() {
        for (int start = 0, end = 1; start < keys.length; start = end++) {
            while (end < keys.length && keys[end] == keys[start]) {
                end++;
            }
            if (end - start > 1) {
                int[] sorted = IndirectSort.mergesort(
                        Arrays.copyOfRange(rows, start, end), (left, right) -> tuples.compare(left, tuples, right));
                System.arraycopy(sorted, 0, rows, start, sorted.length);
            }
        }
    }
}
