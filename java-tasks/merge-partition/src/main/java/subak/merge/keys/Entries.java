package subak.merge.keys;

import java.util.Arrays;
import subak.engine.RowOrder;

/** Sorts entries by hash. Hashes spread evenly, so one round of counting nearly does it. */
final class Entries {
    private static final int MOST_SLOT_BITS = 20;

    /** Kept from one bucket to the next, so that they stay in the processor's cache. */
    private long[] given = new long[0];

    private long[] sorted = new long[0];
    private int[] starts = new int[0];

    /** Where to put so many entries. */
    long[] room(int count) {
        if (given.length < count) {
            given = new long[count + count / 8];
            sorted = new long[given.length];
        }
        return given;
    }

    /** Gives an array that starts with the entries in order. They differ in so many low bits. */
    long[] sorted(int count, int bits, int placeMask) {
        int slotBits = Math.min(MOST_SLOT_BITS, bitsFor(count) + 1);
        if (starts.length != (1 << slotBits) + 1) {
            starts = new int[(1 << slotBits) + 1];
        }
        RowOrder.starts(given, count, bits - slotBits, starts);
        scatter(given, count, bits - slotBits, starts, sorted);
        settle(sorted, count, placeMask);
        return sorted;
    }

    static int bitsFor(long count) {
        return Long.SIZE - Long.numberOfLeadingZeros(count);
    }

    private static void scatter(long[] entries, int count, int shift, int[] next, long[] into) {
        for (int i = 0; i < count; i++) {
            into[next[(int) (entries[i] >> shift) & (next.length - 2)]++] = entries[i];
        }
    }

    /** Moves each entry back past the higher hashes of its slot. If keys with many rows share a slot, that is too slow. */
    private static void settle(long[] entries, int count, int placeMask) {
        long moves = 0;
        for (int i = 1; i < count && moves <= count; i++) {
            long entry = entries[i];
            int at = i;
            for (; at > 0 && entries[at - 1] > (entry | placeMask); at--, moves++) {
                entries[at] = entries[at - 1];
            }
            entries[at] = entry;
        }
        if (moves > count) {
            Arrays.sort(entries, 0, count);
        }
    }
}
