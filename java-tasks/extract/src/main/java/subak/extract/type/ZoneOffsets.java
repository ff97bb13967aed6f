package subak.extract.type;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Converts between instants and one zone's local times. It remembers the span between two changes of the clocks. */
final class ZoneOffsets {
    static final long MICROS = 1_000_000;
    static final long DAY_SECONDS = 86_400;

    private final ZoneId zone;
    private final ZoneRules rules;
    private long from;
    private long until;
    private int offset;

    ZoneOffsets(ZoneId zone) {
        this.zone = zone;
        rules = zone.getRules();
    }

    /** A local time that occurs twice is the earlier instant, and one in a gap moves forward by the gap. */
    long instantSecond(long localSecond) {
        long guess = localSecond - offset;
        if (guess >= from + 2 * DAY_SECONDS && guess < until - 2 * DAY_SECONDS) {
            return guess;
        }
        long second = LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC)
                .atZone(zone)
                .toEpochSecond();
        moveTo(second);
        return second;
    }

    long localSecond(long instantSecond) {
        moveTo(instantSecond);
        return instantSecond + offset;
    }

    long day(long instantMicros) {
        return Math.floorDiv(localSecond(Math.floorDiv(instantMicros, MICROS)), DAY_SECONDS);
    }

    /** Turns the first instants into their days. */
    void toDays(long[] micros, int count) {
        for (int done = 0; done < count; done = toDays(micros, done, count)) {
            moveTo(Math.floorDiv(micros[done], MICROS));
        }
    }

    /** Stops at one that has another offset. */
    private int toDays(long[] micros, int first, int end) {
        for (int i = first; i < end; i++) {
            long second = Math.floorDiv(micros[i], MICROS);
            if (second < from || second >= until) {
                return i;
            }
            micros[i] = Math.floorDiv(second + offset, DAY_SECONDS);
        }
        return end;
    }

    private void moveTo(long second) {
        if (second < from || second >= until) {
            Instant instant = Instant.ofEpochSecond(second);
            ZoneOffsetTransition before = rules.previousTransition(instant.plusSeconds(1));
            ZoneOffsetTransition after = rules.nextTransition(instant);
            from = before == null ? Long.MIN_VALUE : before.toEpochSecond();
            until = after == null ? Long.MAX_VALUE : after.toEpochSecond();
            offset = rules.getOffset(instant).getTotalSeconds();
        }
    }
}
