package subak.core.plan;

import java.time.LocalDate;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import subak.core.lake.Manifest;
import subak.core.lake.Merge;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.project.FeatureSet;
import subak.core.project.Lookup;

/**
 * What has changed under a snapshot since it was last found right.
 *
 * @param days the days of its window whose events changed
 * @param deliveries those whose arrival or retraction changed them
 * @param rebuilt whether the source was rebuilt under a new definition
 */
public record Causes(
        boolean definition, List<LocalDate> days, List<Integer> deliveries, boolean rebuilt, List<String> lookups) {

    /** The changes after the snapshot's basis, up to the manifest numbered {@code through}. */
    public static Causes of(FeatureSet set, LocalDate day, Snapshot snapshot, Manifest manifest, long through) {
        SortedSet<LocalDate> days = new TreeSet<>();
        SortedSet<Integer> deliveries = new TreeSet<>();
        boolean rebuilt = false;
        for (Merge merge : manifest.rows(Table.MERGES, set.source().name())
                .headMap(through, true)
                .subMap(Math.min(snapshot.basis(), through), false, through, true)
                .values()) {
            SortedMap<LocalDate, List<Integer>> inWindow =
                    merge.days().subMap(set.window().firstDay(day), day.plusDays(1));
            days.addAll(inWindow.keySet());
            inWindow.values().forEach(deliveries::addAll);
            rebuilt |= merge.rebuilt() && !inWindow.isEmpty();
        }
        List<String> lookups = set.joins().stream()
                .map(Lookup::name)
                .filter(name -> manifest.row(Table.LOOKUPS, name)
                        .filter(data -> data.manifest() > snapshot.basis())
                        .isPresent())
                .toList();
        return new Causes(
                !snapshot.definition().equals(set.meaning()),
                List.copyOf(days),
                List.copyOf(deliveries),
                rebuilt,
                lookups);
    }
}
