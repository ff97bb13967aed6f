package subak.core.project;

import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;

/**
 * The features of one entity over one source.
 *
 * @param sql the query that stands instead of {@code features}
 * @param window the longest window
 * @param frozen whether late data leaves published snapshots alone
 * @param closesAfter how long after its end a day closes
 * @param text the definition as JSON
 */
public record FeatureSet(
        String name,
        Source source,
        List<String> entity,
        @Nullable Expression where,
        List<Lookup> joins,
        List<Feature> features,
        @Nullable Expression sql,
        Window window,
        Map<String, Expression> derived,
        List<Check> checks,
        @Nullable LocalDate start,
        boolean frozen,
        Duration closesAfter,
        String text,
        Place place) {
    /** The folder column that holds a snapshot's day. */
    public static final String DAY_COLUMN = "snapshot_date";

    /** The columns that expressions can read: the source's, then each lookup's apart from its key. */
    public List<Field> inputs() {
        return inputs(source, joins);
    }

    static List<Field> inputs(Source source, List<Lookup> joins) {
        List<Field> fields = new ArrayList<>(source.schema().fields());
        for (Lookup lookup : joins) {
            lookup.schema().fields().stream()
                    .filter(field -> !lookup.key().contains(field.name()))
                    .forEach(fields::add);
        }
        return fields;
    }

    /** How many parts a snapshot has. Each entity must lie in one shard, and a query may look across entities. */
    public int shardCount() {
        Source.Shards shards = source.shards();
        return shards != null && sql == null && entity.contains(shards.by()) ? shards.count() : 1;
    }

    public DayCalendar calendar() {
        return new DayCalendar(source.dayZone(), closesAfter);
    }

    /** Changes when the same events would give other values. Checks, dates and descriptions are no part of it. */
    public String meaning() {
        return Digest.of(
                source.name(),
                source.dayZone(),
                entity,
                Expression.meaning(where),
                joins.stream().map(Lookup::name).toList(),
                features.stream().map(Feature::meaning).toList(),
                Expression.meaning(sql),
                window,
                derived.keySet(),
                derived.values().stream().map(Expression::tokens).toList(),
                inputs().stream()
                        .filter(this::reads)
                        .map(field -> List.of(field.name(), field.type()))
                        .toList());
    }

    private boolean reads(Field field) {
        Stream<Expression> expressions = Stream.concat(
                Stream.of(where, sql), features.stream().flatMap(feature -> Stream.of(feature.of(), feature.where())));
        return entity.contains(field.name())
                || expressions
                        .distinct()
                        .anyMatch(expression -> expression != null && expression.mentions(field.name()));
    }
}
