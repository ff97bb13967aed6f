package subak.compute.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.compute.values.Dictionary;
import subak.core.project.DataType;

/** The entities from one, inclusive, up to another. A bound is a dictionary of one row, or null if there is none. */
record EntityRange(@Nullable Dictionary from, @Nullable Dictionary upTo) {
    static final EntityRange ALL = new EntityRange(null, null);

    boolean holds(Dictionary entities, int entity) {
        return (from == null || from.compare(0, entities, entity) <= 0)
                && (upTo == null || upTo.compare(0, entities, entity) > 0);
    }

    /** Cuts it into parts of about equal weight, judging by the entities seen so far, of which there are at least two. */
    List<EntityRange> split(List<DataType> types, Dictionary entities, int[] weights, int parts) {
        long total = IntStream.of(weights).asLongStream().sum();
        List<EntityRange> ranges = new ArrayList<>();
        Dictionary start = from;
        long passed = 0;
        int[] sorted = entities.sorted();
        for (int i = 1; i < sorted.length; i++) {
            passed += weights[sorted[i - 1]];
            if (passed * parts >= total * (ranges.size() + 1) || (ranges.isEmpty() && i == sorted.length - 1)) {
                Dictionary bound = new Dictionary(types);
                bound.add(entities, new int[] {sorted[i]}, 1, new int[1]);
                ranges.add(new EntityRange(start, bound));
                start = bound;
            }
        }
        ranges.add(new EntityRange(start, upTo));
        return ranges;
    }
}
