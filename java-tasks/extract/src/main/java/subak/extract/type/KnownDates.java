package subak.extract.type;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.Function;
import subak.engine.AsciiSpans;

/**
 * Reads {@code 2026-11-02 09:05:00.25+01:00} by its clock alone, once it has learnt when the day starts that has the same
 * date before the clock and the same ending after it.
 */
final class KnownDates {
    private static final int CLOCK_START = 11;
    private static final int CLOCK_END = CLOCK_START + Long.BYTES;
    private static final int TAIL_START = CLOCK_START - Long.BYTES;
    private static final int LONGEST_ENDING = 7;
    private static final int SLOT_BITS = 8;
    private static final int SLOT_WORDS = 4;

    /** The ending of a value that is too short or too long. No slot has it. */
    private static final long ODD = -2;

    /** The bytes of {@code 00:00:00}. */
    private static final long MIDNIGHT = 0x30303A30303A3030L;

    /** Added to the digits of a clock, it sets the highest bit of any that is above those of {@code 29:59:59}. */
    private static final long ABOVE_DIGITS = 0x767A7F767A7F767DL;

    /** For each slot, the first and the last eight bytes before the clock, the ending, and the day's first microsecond. */
    private final long[] slots = new long[SLOT_WORDS << SLOT_BITS];

    /** Of the last value, in microseconds. */
    private int fraction;

    KnownDates() {
        // No ASCII has these bytes.
        Arrays.fill(slots, -1);
    }

    /** Learns a value's day, if it has 24 hours by a reader that gives the microseconds of a text. */
    void learn(AsciiSpans values, int row, Function<String, OptionalLong> reader) {
        int start = values.starts[row];
        int endOfClock = endOfClock(values.bytes(), start, values.ends[row]);
        long ending = ending(values, endOfClock, values.ends[row]);
        if (ending == ODD) {
            return;
        }
        String before = new String(values.bytes(), start, CLOCK_START, US_ASCII);
        String after = new String(values.bytes(), endOfClock, values.ends[row] - endOfClock, US_ASCII);
        if (!after.isEmpty() && "Z+- ".indexOf(after.charAt(0)) < 0) {
            return;
        }
        reader.apply(before + "00:00:00" + after).ifPresent(first -> {
            long last = first + (ZoneOffsets.DAY_SECONDS - 1) * ZoneOffsets.MICROS;
            if (reader.apply(before + "23:59:59" + after).equals(OptionalLong.of(last))) {
                long[] known = {values.eightBytes(start), values.eightBytes(start + TAIL_START), ending, first};
                System.arraycopy(known, 0, slots, slot(known[0], known[1], ending), SLOT_WORDS);
            }
        });
    }

    /** Gives the microseconds of the values that it can read, and lists and counts the others. */
    int read(AsciiSpans values, long[] micros, int[] others) {
        int left = 0;
        for (int row = 0; row < values.count(); row++) {
            int start = values.starts[row];
            long head = values.eightBytes(start);
            long tail = values.eightBytes(start + TAIL_START);
            long ending = ending(values, endOfClock(values.bytes(), start, values.ends[row]), values.ends[row]);
            int slot = slot(head, tail, ending);
            int second = secondOfDay(values.eightBytes(start + CLOCK_START));
            micros[row] = slots[slot + 3] + second * ZoneOffsets.MICROS + fraction;
            if (slots[slot] != head || slots[slot + 1] != tail || slots[slot + 2] != ending || second < 0) {
                micros[row] = 0;
                others[left++] = row;
            }
        }
        return left;
    }

    /** Passes over the seconds, and up to six digits of a {@link #fraction}. */
    private int endOfClock(byte[] text, int start, int end) {
        int point = start + CLOCK_END;
        fraction = 0;
        if (point >= end || text[point] != '.') {
            return point;
        }
        int at = point + 1;
        for (int worth = 100_000; worth > 0 && at < end && TimeText.isDigit((char) text[at]); worth /= 10) {
            fraction += worth * (text[at++] - '0');
        }
        return at > point + 1 ? at : point;
    }

    /** Its bytes, and its length above them. */
    private static long ending(AsciiSpans values, int start, int end) {
        long length = (long) end - start;
        if (length <= 0 || length > LONGEST_ENDING) {
            return length == 0 ? 0 : ODD;
        }
        return (values.eightBytes(start) & ~(-1L << (length * Byte.SIZE))) | length << 56;
    }

    private static int slot(long head, long tail, long ending) {
        return SLOT_WORDS * (int) (((head + (tail >>> 40) + ending) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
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
