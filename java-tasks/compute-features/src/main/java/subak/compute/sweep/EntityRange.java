package subak.compute.sweep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.compute.values.Saved;
import subak.compute.values.Tuples;
import subak.core.project.DataType;

/** The entities from one, inclusive, up to another. A bound has one row, or is null if there is none. */
record EntityRange(@Nullable Tuples from, @Nullable Tuples upTo) {
    static final EntityRange ALL = new EntityRange(null, null);

    static EntityRange restore(List<DataType> types, Saved.Reader in) {
        return new EntityRange(
                in.number() == 0 ? null : Tuples.restore(types, in),
                in.number() == 0 ? null : Tuples.restore(types, in));
    }

    boolean holds(Tuples entities, int entity) {
        return (from == null || from.compare(0, entities, entity) <= 0)
                && (upTo == null || upTo.compare(0, entities, entity) > 0);
    }

    /** Whether the other starts where this does, and ends no later. */
    boolean startsWith(EntityRange other) {
        boolean sameStart = (from == null || other.from == null)
                ? from == null && other.from == null
                : from.compare(0, other.from, 0) == 0;
        return sameStart && (upTo == null || (other.upTo != null && upTo.compare(0, other.upTo, 0) >= 0));
    }

    /** What is left after a range that this {@link #startsWith}. */
    Optional<EntityRange> after(EntityRange start) {
        return start.upTo != null && holds(start.upTo, 0)
                ? Optional.of(new EntityRange(start.upTo, upTo))
                : Optional.empty();
    }

    /** Cuts it into parts of about equal weight, judging by the entities seen so far, of which there are at least two. */
    List<EntityRange> split(Tuples entities, int[] weights, int parts) {
        long total = IntStream.of(weights).asLongStream().sum();
        List<EntityRange> ranges = new ArrayList<>();
        Tuples start = from;
        long passed = 0;
        int[] sorted = entities.sorted();
        for (int i = 1; i < sorted.length; i++) {
            passed += weights[sorted[i - 1]];
            if (passed * parts >= total * (ranges.size() + 1) || (ranges.isEmpty() && i == sorted.length - 1)) {
                Tuples bound = entities.pick(new int[] {sorted[i]});
                ranges.add(new EntityRange(start, bound));
                start = bound;
            }
        }
        ranges.add(new EntityRange(start, upTo));
        return ranges;
    }

    void save(Saved.Writer out) {
        for (Tuples bound : Arrays.asList(from, upTo)) {
            out.number(bound == null ? 0 : 1);
            if (bound != null) {
                bound.save(out);
            }
        }
    }
}
