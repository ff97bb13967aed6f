package subak.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import subak.core.Zones;
import subak.core.task.Resources;

/** Java cuts the days and DuckDB evaluates the expressions, so an upgrade must not leave them with different rules. */
class ZoneRulesTest {
    private static final long FIRST = Instant.parse("1840-01-01T00:00:00Z").getEpochSecond();
    private static final long END = Instant.parse("2130-01-01T00:00:00Z").getEpochSecond();
    private static final long STEP = Duration.ofDays(21).toSeconds();

    @Test
    void javaAndDuckDbGiveEveryZoneTheSameOffsets(@TempDir Path folder) {
        Set<String> zones = new TreeSet<>(ZoneId.getAvailableZoneIds());
        assertThat(zones).hasSizeGreaterThan(590).contains("UTC", "America/Vancouver");
        try (Duck duck = new Duck(Zones.UTC, new Resources(1, 1L << 30), folder)) {
            assertThat(zones.stream().flatMap(zone -> firstDifference(duck, zone).stream()))
                    .isEmpty();
        }
    }

    /** Both sides of each change that Java knows, and regular steps for those that only DuckDB does. */
    private static Optional<String> firstDifference(Duck duck, String zone) {
        ZoneRules rules = ZoneId.of(zone).getRules();
        List<Long> seconds = new ArrayList<>();
        for (ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochSecond(FIRST));
                change != null && change.toEpochSecond() < END;
                change = rules.nextTransition(change.getInstant())) {
            seconds.addAll(List.of(change.toEpochSecond() - 1, change.toEpochSecond()));
        }
        String query = """
                SELECT s, epoch(timezone(%s, to_timestamp(s)))::BIGINT - s
                FROM (SELECT unnest('%s'::BIGINT[] || range(%d, %d, %d)) AS s)""".formatted(Sql.text(zone), seconds, FIRST, END, STEP);
        return duck.query(query, rows -> {
            while (rows.next()) {
                Instant time = Instant.ofEpochSecond(rows.getLong(1));
                int offset = rules.getOffset(time).getTotalSeconds();
                if (offset != rows.getLong(2)) {
                    return Optional.of(zone + " at " + time + ": Java " + offset + ", DuckDB " + rows.getLong(2));
                }
            }
            return Optional.empty();
        });
    }
}
