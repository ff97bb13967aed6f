package subak.extract.type;

import java.util.Arrays;
import subak.engine.AsciiSpans;

/** Reads {@code 2026-11-02 09:05:00} by its clock alone, once it has been told when that day starts. */
final class KnownDates {
    static final int LENGTH = 19;

    private static final int CLOCK_START = 11;
    private static final int TAIL_START = CLOCK_START - Long.BYTES;
    private static final int SLOT_BITS = 8;

    /** The bytes of {@code 00:00:00}. */
    private static final long MIDNIGHT = 0x30303A30303A3030L;

    /** Added to the digits of a clock, it sets the highest bit of any that is above those of {@code 29:59:59}. */
    private static final long ABOVE_DIGITS = 0x767A7F767A7F767DL;

    /** For each slot, the first and the last eight bytes before the clock, and the day's first second. */
    private final long[] slots = new long[3 << SLOT_BITS];

    KnownDates() {
        // No ASCII has these bytes.
        Arrays.fill(slots, -1);
    }

    /** The day of this value has 24 hours. */
    void learn(AsciiSpans values, int row, long firstSecond) {
        long head = values.eightBytes(values.starts[row]);
        long tail = values.eightBytes(values.starts[row] + TAIL_START);
        int slot = slot(head, tail);
        slots[slot] = head;
        slots[slot + 1] = tail;
        slots[slot + 2] = firstSecond;
    }

    /** Gives the microseconds of the values that it can read, and lists and counts the others. */
    int read(AsciiSpans values, long[] micros, int[] others) {
        int left = 0;
        for (int row = 0; row < values.count(); row++) {
            int start = values.starts[row];
            long head = values.eightBytes(start);
            long tail = values.eightBytes(start + TAIL_START);
            int slot = slot(head, tail);
            int second = secondOfDay(values.eightBytes(start + CLOCK_START));
            micros[row] = (slots[slot + 2] + second) * ZoneOffsets.MICROS;
            if (values.ends[row] - start != LENGTH || slots[slot] != head || slots[slot + 1] != tail || second < 0) {
                micros[row] = 0;
                others[left++] = row;
            }
        }
        return left;
    }

    private static int slot(long head, long tail) {
        return 3 * (int) (((head + (tail >>> 40)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
    }

    /** Of the eight bytes of {@code 09:05:00}; -1 if they are anything else. */
    private static int secondOfDay(long clock) {
        long digits = clock ^ MIDNIGHT;
        long pairs = digits * 10 + (digits >>> Byte.SIZE);
        int hour = (int) pairs & 0xFF;
        return ((digits + ABOVE_DIGITS) & 0x8080808080808080L) == 0 && hour < 24
                ? hour * 3600 + ((int) (pairs >>> 24) & 0xFF) * 60 + ((int) (pairs >>> 48) & 0xFF)
                : -1;
    }
}
