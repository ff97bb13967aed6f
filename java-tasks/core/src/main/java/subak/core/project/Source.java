package subak.core.project;

import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Zones;

/**
 * A typed table of events.
 *
 * @param zone the zone of times written without one
 * @param dayZone the project's zone, which cuts the days
 * @param text the definition as JSON, without its locations and credentials
 */
public record Source(
        String name,
        Origin origin,
        Format format,
        ZoneId zone,
        ZoneId dayZone,
        Schema schema,
        String time,
        List<String> key,
        @Nullable String sequenceBy,
        @Nullable Expression deleted,
        @Nullable Expression where,
        Allowance maxRejected,
        @Nullable Overlap overlap,
        boolean takesCopies,
        List<String> partitionBy,
        Freshness freshness,
        @Nullable Shards shards,
        String text) {
    /** The folder column that holds an event's day. */
    public static final String DAY_COLUMN = "event_date";

    /** The name by which expressions read a delivery's path. */
    public static final String FILE_COLUMN = "_file";

    /** DuckDB tells the files of one scan apart by this name, unless a column has taken it. */
    public static final String FILE_INDEX = "file_index";

    public enum Overlap {
        APPEND,
        REPLACE_FILE,
        REPLACE_DAYS
    }

    public record Freshness(
            @Nullable Duration warnAfter, @Nullable Duration errorAfter) {}

    public record Shards(String by, int count) {}

    /** Whether a row's values depend on the path that it came under. */
    public boolean readsPath() {
        return Stream.concat(schema.columns().stream().map(Column::sql), Stream.of(where, deleted))
                .anyMatch(expression -> expression != null && expression.mentions(FILE_COLUMN));
    }

    /** Changes when a delivery in this format and zone would give another batch. */
    public String reading(Format feedFormat, ZoneId feedZone) {
        return Digest.of(
                feedFormat.meaning(),
                Zones.meaning(feedZone),
                Zones.meaning(dayZone),
                schema.meaning(),
                time,
                key,
                sequenceBy,
                Expression.meaning(deleted),
                Expression.meaning(where));
    }

    /** Each {@link #reading} that a batch may have been typed under and still be right, unless it has kept its own feed. */
    public Set<String> readings() {
        Set<String> readings = new HashSet<>(Set.of(reading(format, zone)));
        if (origin instanceof Origin.Globs globs) {
            globs.feeds().forEach(feed -> readings.add(reading(feed.format(), feed.zone())));
        }
        return readings;
    }

    /** Changes when the same batches would give other partitions. */
    public String merging() {
        Overlap replacing = overlap == null ? Overlap.APPEND : overlap;
        List<Object> sharding = shards == null ? List.of() : List.of(shards.by(), shards.count());
        return Digest.of(reading(format, zone), replacing, partitionBy, sharding);
    }
}
