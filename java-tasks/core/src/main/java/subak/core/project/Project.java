package subak.core.project;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import subak.core.Failure;
import subak.core.Words;

/**
 * A project file, read and checked as far as that needs no SQL.
 *
 * @param digest of the file's text
 */
public record Project(
        Path folder,
        String name,
        Template lake,
        ZoneId zone,
        Map<String, Source> sources,
        Map<String, Lookup> lookups,
        Map<String, FeatureSet> featureSets,
        List<Webhook> webhooks,
        String digest) {

    public Source source(String name) {
        return named("source", name, sources);
    }

    public Lookup lookup(String name) {
        return named("lookup", name, lookups);
    }

    public FeatureSet featureSet(String name) {
        return named("feature set", name, featureSets);
    }

    public List<FeatureSet> featureSetsOf(Source source) {
        return featureSets.values().stream()
                .filter(set -> set.source().name().equals(source.name()))
                .toList();
    }

    private static <T> T named(String kind, String name, Map<String, T> all) {
        T found = all.get(name);
        if (found == null) {
            throw Failure.usage(Words.unknown(kind, name, all.keySet()));
        }
        return found;
    }
}
