package subak.cli.read;

import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.plan.Causes;
import subak.core.project.FeatureSet;

/** Says in words why a snapshot is stale, or why it got a version. */
public final class Explanations {
    private static final int MOST_DELIVERIES_NAMED = 3;

    private final Lake lake;
    private final Manifest manifest;
    private final Map<Long, Map<String, Long>> lookupChanges = new HashMap<>();

    /** A delivery behind a change, and whether it was its retraction that made it. */
    public record Cause(int delivery, String file, boolean retracted) {
        @Override
        public String toString() {
            return (retracted ? "retraction of " : "") + "delivery " + delivery + " (" + file + ")";
        }
    }

    public Explanations(Lake lake, Manifest manifest) {
        this.lake = lake;
        this.manifest = manifest;
    }

    public String ofStale(FeatureSet set, Causes causes) {
        String source = set.source().name();
        String words = words(
                causes.definition(),
                causes.rebuilt() ? source : null,
                causes.lookups(),
                deliveries(source, causes.deliveries(), Instant.MAX));
        return causes.days().isEmpty() ? words : words + ": other events on " + Words.someDays(causes.days());
    }

    public String ofVersion(String set, LocalDate day, Snapshot.Version before, Snapshot.Version after) {
        Definition definition = definition(set, after);
        boolean rebuilt = manifest
                .rows(Table.MERGES, definition.source())
                .subMap(Math.min(before.basis(), after.basis()), false, after.basis(), true)
                .values()
                .stream()
                .anyMatch(merge -> merge.rebuilt()
                        && !merge.days()
                                .subMap(definition.window().firstDay(day), day.plusDays(1))
                                .isEmpty());
        return words(
                !before.definition().equals(after.definition()),
                rebuilt ? definition.source() : null,
                definition.lookups().stream()
                        .filter(lookup -> lookupChanges(after.basis()).getOrDefault(lookup, 0L) > before.basis())
                        .toList(),
                deliveries(set, after));
    }

    /** The deliveries that made the version before this one stale. */
    public List<Cause> deliveries(String set, Snapshot.Version version) {
        return deliveries(definition(set, version).source(), version.deliveries(), version.publishedAt());
    }

    private List<Cause> deliveries(String source, List<Integer> numbers, Instant at) {
        return numbers.stream()
                .map(number -> new Cause(
                        number,
                        manifest.row(Table.DELIVERIES, source, number)
                                .orElseThrow()
                                .path(),
                        manifest.row(Table.RETRACTIONS, source, number)
                                .filter(retraction -> !retraction.at().isAfter(at))
                                .isPresent()))
                .toList();
    }

    private Definition definition(String set, Snapshot.Version version) {
        return manifest.row(Table.DEFINITIONS, set, version.definition()).orElseThrow();
    }

    /** When each lookup had last changed, as of a manifest. */
    private Map<String, Long> lookupChanges(long asOf) {
        return lookupChanges.computeIfAbsent(asOf, number -> {
            Map<String, Long> now = lookupChanges(manifest);
            return now.values().stream().allMatch(changed -> changed <= number)
                    ? now
                    : lookupChanges(lake.manifest(number));
        });
    }

    private static Map<String, Long> lookupChanges(Manifest of) {
        return of.names(Table.LOOKUPS).stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> of.row(Table.LOOKUPS, name).orElseThrow().manifest()));
    }

    private static String words(
            boolean definition, @Nullable String rebuiltSource, List<String> lookups, List<Cause> deliveries) {
        StringJoiner words = new StringJoiner(", ").setEmptyValue("its inputs changed");
        if (definition) {
            words.add("a new definition");
        }
        if (rebuiltSource != null) {
            words.add("a rebuild of " + rebuiltSource);
        }
        lookups.forEach(lookup -> words.add("a change to lookup " + lookup));
        deliveries.stream().limit(MOST_DELIVERIES_NAMED).forEach(cause -> words.add(cause.toString()));
        if (deliveries.size() > MOST_DELIVERIES_NAMED) {
            words.add(Words.count(deliveries.size() - MOST_DELIVERIES_NAMED, "more delivery"));
        }
        return words.toString();
    }
}
