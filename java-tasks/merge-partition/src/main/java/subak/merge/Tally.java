package subak.merge;

import java.util.Arrays;
import java.util.stream.LongStream;

/** What became of the rows that a merge handled. */
final class Tally {
    enum Outcome {
        NEW("new row"),
        REPEATS("repeat"),
        REPLACEMENTS("replacement"),
        REMOVALS("removal"),
        /** Lost to a row with a higher sequence. */
        OUTDATED("outdated row"),
        /** Merged earlier, and now retracted or replaced along with their file or day. */
        WITHDRAWN("withdrawn row");

        final String noun;

        Outcome(String noun) {
            this.noun = noun;
        }
    }

    private final long[] counts = new long[Outcome.values().length];

    @SuppressWarnings("EnumOrdinal")
    synchronized void add(Outcome outcome, long rows) {
        counts[outcome.ordinal()] += rows;
    }

    @SuppressWarnings("EnumOrdinal")
    long of(Outcome outcome) {
        return counts[outcome.ordinal()];
    }

    void clear() {
        Arrays.fill(counts, 0);
    }

    long total() {
        return LongStream.of(counts).sum();
    }
}
