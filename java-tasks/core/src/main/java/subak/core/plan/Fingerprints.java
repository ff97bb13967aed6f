package subak.core.plan;

import java.security.MessageDigest;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import subak.core.Digest;
import subak.core.Zones;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.project.FeatureSet;
import subak.core.project.Source;
import subak.core.project.Window;

/** What a feature set's snapshots depend on, in one manifest. A snapshot is stale once its fingerprint differs. */
public final class Fingerprints {
    /** Raise this when the same definition and events would give other values. */
    private static final int SEMANTICS = 1;

    private final Window window;
    private final String shared;
    private final NavigableMap<LocalDate, Partition> partitions;
    private final Map<LocalDate, byte[]> identities = new HashMap<>();

    /** For the window {@code all}: a running digest of the partitions up to each day. */
    private final NavigableMap<LocalDate, String> history = new TreeMap<>();

    public Fingerprints(FeatureSet set, Manifest manifest) {
        window = set.window();
        partitions = manifest.rows(Table.PARTITIONS, set.source().name());
        List<String> lookups = set.joins().stream()
                .map(lookup -> manifest.row(Table.LOOKUPS, lookup.name())
                        .map(data -> data.file().sha256())
                        .orElse(""))
                .toList();
        String inputs = Digest.of(
                SEMANTICS, set.meaning(), lookups, Zones.meaning(set.source().dayZone()));
        Source source = set.source();
        // One file shows the order of its events. Among several, a new time or key can change it and leave each file as
        // it was.
        boolean severalFiles = !source.partitionBy().isEmpty() || source.shards() != null;
        shared = severalFiles ? Digest.of(inputs, source.time(), source.key()) : inputs;
        if (window.isAll()) {
            String running = "";
            for (Map.Entry<LocalDate, Partition> day : partitions.entrySet()) {
                running = Digest.of(running, day.getValue().identity());
                history.put(day.getKey(), running);
            }
        }
    }

    /** The part that all days share: the definition and the lookups. */
    public String withoutEvents() {
        return shared;
    }

    public String of(LocalDate day) {
        if (window.isAll()) {
            Map.Entry<LocalDate, String> upToDay = history.floorEntry(day);
            return Digest.of(shared, day, upToDay == null ? "" : upToDay.getValue());
        }
        MessageDigest events = Digest.sha256();
        partitions
                .subMap(window.firstDay(day), true, day, true)
                .forEach((eventDay, partition) -> events.update(
                        identities.computeIfAbsent(eventDay, d -> HexFormat.of().parseHex(partition.identity()))));
        return Digest.of(shared, day, HexFormat.of().formatHex(events.digest()));
    }
}
