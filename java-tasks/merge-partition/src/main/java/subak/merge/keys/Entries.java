package subak.merge.keys;

import java.util.Arrays;
import subak.engine.RowOrder;

/** Sorts entries by hash. Hashes spread evenly, so one round of counting nearly does it. */
final class Entries {
    private static final int MOST_SLOT_BITS = 20;

    private Entries() {}

    /** @param bits how many low bits they differ in */
    static long[] sorted(long[] entries, int bits) {
        int slotBits = Math.min(MOST_SLOT_BITS, bitsFor(entries.length) + 1);
        long[] sorted = scattered(entries, bits - slotBits, RowOrder.starts(entries, bits - slotBits, 1 << slotBits));
        settle(sorted);
        return sorted;
    }

    static int bitsFor(long count) {
        return Long.SIZE - Long.numberOfLeadingZeros(count);
    }

    private static long[] scattered(long[] entries, int shift, int[] next) {
        long[] scattered = new long[entries.length];
        for (long entry : entries) {
            scattered[next[(int) (entry >> shift) & (next.length - 2)]++] = entry;
        }
        return scattered;
    }

    /** Moves each entry back past the higher hashes of its slot. If keys with many rows share a slot, that is too slow. */
    private static void settle(long[] entries) {
        long moves = 0;
        for (int i = 1; i < entries.length && moves <= entries.length; i++) {
            long entry = entries[i];
            int at = i;
            for (; at > 0 && entries[at - 1] > (entry | Run.PLACE_MASK); at--, moves++) {
                entries[at] = entries[at - 1];
            }
            entries[at] = entry;
        }
        if (moves > entries.length) {
            Arrays.sort(entries);
        }
    }
}
