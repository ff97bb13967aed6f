package subak.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;

/** Serves the time zone database of ThreeTen-Backport to all of {@code java.time}; see {@link Zones#install}. */
public final class ShippedZoneRules extends ZoneRulesProvider {
    static final String VERSION = "subak";

    /** The JDK lists these as zones, and the library does not. */
    private static final Set<String> UNIVERSAL = Set.of("UTC", "GMT", "GMT0");

    private static final Map<String, String> MERGED_INTO = mergedZones();

    static String digest(String zone) {
        org.threeten.bp.zone.ZoneRules rules = shipped(zone);
        return Digest.of(zone, rules.getTransitions(), rules.getTransitionRules());
    }

    @Override
    protected Set<String> provideZoneIds() {
        Set<String> zones = new HashSet<>(org.threeten.bp.zone.ZoneRulesProvider.getAvailableZoneIds());
        zones.addAll(UNIVERSAL);
        return zones;
    }

    /** Subak asks only for offsets, so the history of which part of one is daylight saving is left out. */
    @Override
    protected ZoneRules provideRules(String zone, boolean forCaching) {
        if (UNIVERSAL.contains(zone)) {
            return ZoneOffset.UTC.getRules();
        }
        org.threeten.bp.zone.ZoneRules rules = shipped(zone);
        List<ZoneOffsetTransition> past = new ArrayList<>();
        for (org.threeten.bp.zone.ZoneOffsetTransition change : rules.getTransitions()) {
            ZoneOffset before = offset(change.getOffsetBefore());
            past.add(ZoneOffsetTransition.of(
                    LocalDateTime.ofEpochSecond(change.toEpochSecond(), 0, before),
                    before,
                    offset(change.getOffsetAfter())));
        }
        List<ZoneOffsetTransitionRule> yearly = new ArrayList<>();
        for (org.threeten.bp.zone.ZoneOffsetTransitionRule rule : rules.getTransitionRules()) {
            yearly.add(yearly(rule));
        }
        ZoneOffset first = past.isEmpty()
                ? offset(rules.getOffset(org.threeten.bp.Instant.EPOCH))
                : past.get(0).getOffsetBefore();
        return ZoneRules.of(first, first, List.of(), past, yearly);
    }

    @Override
    protected NavigableMap<String, ZoneRules> provideVersions(String zone) {
        return new TreeMap<>(Map.of(VERSION, provideRules(zone, false)));
    }

    private static org.threeten.bp.zone.ZoneRules shipped(String zone) {
        return org.threeten.bp.zone.ZoneRulesProvider.getRules(MERGED_INTO.getOrDefault(zone, zone), true);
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

    private static ZoneOffsetTransitionRule yearly(org.threeten.bp.zone.ZoneOffsetTransitionRule rule) {
        return ZoneOffsetTransitionRule.of(
                Month.of(rule.getMonth().getValue()),
                rule.getDayOfMonthIndicator(),
                rule.getDayOfWeek() == null
                        ? null
                        : DayOfWeek.of(rule.getDayOfWeek().getValue()),
                LocalTime.ofSecondOfDay(rule.getLocalTime().toSecondOfDay()),
                rule.isMidnightEndOfDay(),
                ZoneOffsetTransitionRule.TimeDefinition.valueOf(
                        rule.getTimeDefinition().name()),
                offset(rule.getStandardOffset()),
                offset(rule.getOffsetBefore()),
                offset(rule.getOffsetAfter()));
    }

    private static ZoneOffset offset(org.threeten.bp.ZoneOffset offset) {
        return ZoneOffset.ofTotalSeconds(offset.getTotalSeconds());
    }
}
