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
        this(keys, numbers(keys.length));
    }

    private RowOrder(long[] keys, int[] rows) {
        this.keys = keys;
        this.rows = rows;
        int stragglers = stragglers(keys);
        if (stragglers > keys.length / 4) {
            sortByKeys(differingBits(keys));
        } else if (stragglers > 0) {
            sortIn(stragglers);
        }
    }

    /** How many keys come after a higher one. Events mostly arrive in order, so that is often few. */
    private static int stragglers(long[] keys) {
        int count = 0;
        long highest = Long.MIN_VALUE;
        for (long key : keys) {
            if (key + Long.MIN_VALUE < highest) {
                count++;
            } else {
                highest = key + Long.MIN_VALUE;
            }
        }
        return count;
    }

    /** Sorts the stragglers alone, and merges them with the rest from the back. */
    private void sortIn(int count) {
        long[] lateKeys = new long[count];
        int[] lateRows = new int[count];
        setAside(lateKeys, lateRows);
        RowOrder late = new RowOrder(lateKeys, lateRows);
        for (int end = keys.length - count, left = count; left > 0; left--) {
            int start = firstAbove(late.keys[left - 1], end);
            System.arraycopy(keys, start, keys, start + left, end - start);
            System.arraycopy(rows, start, rows, start + left, end - start);
            keys[start + left - 1] = late.keys[left - 1];
            rows[start + left - 1] = late.rows[left - 1];
            end = start;
        }
    }

    private void setAside(long[] lateKeys, int[] lateRows) {
        for (int row = 1, kept = 1; row < keys.length; row++) {
            if (keys[row] + Long.MIN_VALUE < keys[kept - 1] + Long.MIN_VALUE) {
                lateKeys[row - kept] = keys[row];
                lateRows[row - kept] = rows[row];
            } else {
                keys[kept] = keys[row];
                rows[kept++] = rows[row];
            }
        }
    }

    private int firstAbove(long key, int end) {
        int start = end;
        while (start > 0 && keys[start - 1] + Long.MIN_VALUE > key + Long.MIN_VALUE) {
            start--;
        }
        return start;
    }

    /** The first index after {@code start}, and up to {@code end}, that has another key. */
    public static int endOfTie(long[] keys, int start, int end) {
        int at = start + 1;
        while (at < end && keys[at] == keys[start]) {
            at++;
        }
        return at;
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
        for (int start = 0, end; start < keys.length; start = end) {
            end = endOfTie(keys, start, keys.length);
            if (end - start > 1) {
                settle(start, end, ties);
            }
        }
        return rows;
    }

    public interface Rivalry {
        boolean losesTo(int row, int next);
    }

    /** The same, without the rows that lose to the next one with their key. It spoils this order. */
    public int[] settled(IntBinaryOperator ties, Rivalry rivalry) {
        int kept = 0;
        for (int start = 0, end; start < keys.length; start = end) {
            end = endOfTie(keys, start, keys.length);
            if (end - start > 1) {
                settle(start, end, ties);
                kept = keepWinners(start, end - 1, kept, rivalry);
            }
            rows[kept++] = rows[end - 1];
        }
        return Arrays.copyOf(rows, kept);
    }

    private int keepWinners(int start, int end, int to, Rivalry rivalry) {
        int kept = to;
        for (int i = start; i < end; i++) {
            if (!rivalry.losesTo(rows[i], rows[i + 1])) {
                rows[kept++] = rows[i];
            }
        }
        return kept;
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
        int[] starts = new int[DIGITS + 1];
        long[] spareKeys = new long[keys.length];
        int[] spareRows = new int[keys.length];
        for (int shift = Long.numberOfTrailingZeros(differing);
                shift < Long.SIZE - Long.numberOfLeadingZeros(differing);
                shift += DIGIT_BITS) {
            long[] oldKeys = keys;
            int[] oldRows = rows;
            keys = spareKeys;
            rows = spareRows;
            starts(oldKeys, oldKeys.length, shift, starts);
            scatter(oldKeys, oldRows, shift, starts);
            spareKeys = oldKeys;
            spareRows = oldRows;
        }
    }

    /** Finds where the first keys with each digit start, once sorted by it. The array is one longer than a power of two. */
    public static void starts(long[] keys, int count, int shift, int[] starts) {
        Arrays.fill(starts, 0);
        tally(keys, count, shift, starts);
        addUp(starts);
    }

    private static void tally(long[] keys, int count, int shift, int[] starts) {
        for (int i = 0; i < count; i++) {
            starts[((int) (keys[i] >>> shift) & (starts.length - 2)) + 1]++;
        }
    }

    private static void addUp(int[] counts) {
        for (int i = 0, sum = 0; i < counts.length; i++) {
            sum += counts[i];
            counts[i] = sum;
        }
    }

    private void scatter(long[] oldKeys, int[] oldRows, int shift, int[] next) {
        for (int i = 0; i < oldKeys.length; i++) {
            int place = next[(int) (oldKeys[i] >>> shift) & (DIGITS - 1)]++;
            keys[place] = oldKeys[i];
            rows[place] = oldRows[i];
        }
    }
}
