package subak.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.joda.time.DateTimeZone;

/** Serves the time zone database of Joda-Time to all of {@code java.time}; see {@link Zones#install}. */
public final class ShippedZoneRules extends ZoneRulesProvider {
    static final String VERSION = "subak";

    /** By this year every zone either stays as it is, or changes twice a year by a rule. */
    private static final int SETTLED = 2100;

    /** In so many years each date falls on each day of the week. */
    private static final int CYCLE = 12;

    private static final Map<String, String> MERGED_INTO = mergedZones();

    @Override
    protected Set<String> provideZoneIds() {
        return DateTimeZone.getAvailableIDs();
    }

    /** Subak asks only for offsets, so the history of which part of one is daylight saving is left out. */
    @Override
    protected ZoneRules provideRules(String id, boolean forCaching) {
        DateTimeZone zone = DateTimeZone.forID(MERGED_INTO.getOrDefault(id, id));
        ZoneOffset first = offset(zone, startOf(1));
        List<ZoneOffsetTransition> settled = changes(zone, SETTLED, SETTLED + CYCLE);
        return ZoneRules.of(
                first,
                first,
                List.of(),
                changes(zone, 1, SETTLED),
                settled.isEmpty() ? List.of() : List.of(yearly(settled, 0), yearly(settled, 1)));
    }

    @Override
    protected NavigableMap<String, ZoneRules> provideVersions(String zone) {
        return new TreeMap<>(Map.of(VERSION, provideRules(zone, false)));
    }

    private static List<ZoneOffsetTransition> changes(DateTimeZone zone, int fromYear, int untilYear) {
        List<ZoneOffsetTransition> changes = new ArrayList<>();
        long end = startOf(untilYear);
        for (long at = startOf(fromYear), next; (next = zone.nextTransition(at)) > at && next < end; at = next) {
            ZoneOffset before = offset(zone, at);
            ZoneOffset after = offset(zone, next);
            if (!before.equals(after)) {
                // The library puts a change at the turn of a year one millisecond early.
                LocalDateTime time = LocalDateTime.ofEpochSecond(Math.ceilDiv(next, 1000), 0, before);
                changes.add(ZoneOffsetTransition.of(time, before, after));
            }
        }
        return changes;
    }

    /** The library hides its rules. Each is a day of the week on or after the earliest date that it ever gives. */
    private static ZoneOffsetTransitionRule yearly(List<ZoneOffsetTransition> settled, int placeInYear) {
        ZoneOffsetTransition earliest = settled.get(placeInYear);
        for (int i = placeInYear; i < settled.size(); i += 2) {
            if (date(settled.get(i)).isBefore(date(earliest))) {
                earliest = settled.get(i);
            }
        }
        LocalDateTime time = earliest.getDateTimeBefore();
        return ZoneOffsetTransitionRule.of(
                time.getMonth(),
                time.getDayOfMonth(),
                time.getDayOfWeek(),
                time.toLocalTime(),
                false,
                ZoneOffsetTransitionRule.TimeDefinition.WALL,
                earliest.getOffsetBefore(),
                earliest.getOffsetBefore(),
                earliest.getOffsetAfter());
    }

    private static MonthDay date(ZoneOffsetTransition change) {
        LocalDateTime time = change.getDateTimeBefore();
        return MonthDay.of(time.getMonth(), time.getDayOfMonth());
    }

    private static long startOf(int year) {
        return LocalDateTime.of(year, 1, 1, 0, 0).toEpochSecond(ZoneOffset.UTC) * 1000;
    }

    private static ZoneOffset offset(DateTimeZone zone, long millis) {
        return ZoneOffset.ofTotalSeconds(zone.getOffset(millis) / 1000);
    }

    private static Map<String, String> mergedZones() {
        Properties groups = new Properties();
        // Not through Io: it starts the logs, which ask for a zone before this class can answer.
        try (InputStream in = ShippedZoneRules.class.getResourceAsStream("merged-zones.properties")) {
            groups.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, String> mergedInto = new HashMap<>();
        for (String leader : groups.stringPropertyNames()) {
            for (String zone : groups.getProperty(leader).split(" ", -1)) {
                mergedInto.put(zone, leader);
            }
        }
        return mergedInto;
    }
}
