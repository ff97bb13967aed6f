package subak.core;

import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The one set of zone rules that Subak uses: those that it ships, which equal its DuckDB's, and never the JDK's. */
public final class Zones {
    public static final ZoneId UTC = ZoneId.of("UTC");

    private static final Map<ZoneId, String> MEANINGS = new ConcurrentHashMap<>();

    private Zones() {}

    /** For a JVM started without jvm.options. It must come first, since the JDK reads this once, when a zone is first named. */
    public static void install() {
        System.setProperty("java.time.zone.DefaultZoneRulesProvider", "subak.core.ShippedZoneRules");
    }

    /** Changes when the zone does, or a release brings other rules for it. */
    public static String meaning(ZoneId zone) {
        return zone.getRules().isFixedOffset() ? zone.getId() : MEANINGS.computeIfAbsent(zone, Zones::digest);
    }

    private static String digest(ZoneId zone) {
        if (!ZoneRulesProvider.getVersions(zone.getId()).containsKey(ShippedZoneRules.VERSION)) {
            throw new IllegalStateException("the JDK's zone rules are in use; start Java with @jvm.options");
        }
        ZoneRules rules = zone.getRules();
        return Digest.of(zone.getId(), rules.getTransitions(), rules.getTransitionRules());
    }
}
