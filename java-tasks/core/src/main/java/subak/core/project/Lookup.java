package subak.core.project;

import java.time.ZoneId;
import java.util.List;
import subak.core.Digest;
import subak.core.Zones;

/** Reference data with no time. */
public record Lookup(String name, Template file, Format format, ZoneId zone, Schema schema, List<String> key) {
    /** Changes when the same file would be read differently. */
    public String reading() {
        return Digest.of(format.meaning(), Zones.meaning(zone), schema.meaning(), key);
    }
}
