package subak.publish;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Webhook;

/** One published version, as results and notifications give it. */
record Published(String featureSet, LocalDate date, int version, long rows, long changedEntities, long manifest) {
    /** The versions that some manifests have published, in order of manifest and day. */
    static List<Published> in(LongPredicate manifests, Manifest head, String featureSet) {
        List<Published> all = new ArrayList<>();
        head.rows(Table.SNAPSHOTS, featureSet)
                .forEach((day, snapshot) -> snapshot.versions().stream()
                        .filter(version -> manifests.test(version.manifest()))
                        .forEach(version -> all.add(new Published(
                                featureSet,
                                day,
                                version.number(),
                                DataFile.rows(version.files()),
                                version.changedEntities(),
                                version.manifest()))));
        all.sort(Comparator.comparingLong(Published::manifest));
        return all;
    }

    Webhook.Event event() {
        return version == 1 ? Webhook.Event.PUBLISHED : Webhook.Event.RESTATED;
    }

    /** A phrase for the new snapshots and then one for the restated, where there are any. */
    static List<String> describe(List<Published> versions) {
        List<Published> fresh = versions.stream()
                .filter(each -> each.event() == Webhook.Event.PUBLISHED)
                .toList();
        List<Published> restated = versions.stream()
                .filter(each -> each.event() == Webhook.Event.RESTATED)
                .toList();
        List<String> phrases = new ArrayList<>();
        if (!fresh.isEmpty()) {
            phrases.add("published " + days(fresh) + " ("
                    + Words.count(fresh.stream().mapToLong(Published::rows).sum(), "row") + ")");
        }
        if (!restated.isEmpty()) {
            long most = restated.stream()
                    .mapToLong(Published::changedEntities)
                    .max()
                    .orElseThrow();
            boolean alike = restated.stream().allMatch(each -> each.changedEntities() == most);
            phrases.add("restated " + days(restated) + " (" + (alike ? "" : "up to ") + Words.count(most, "entity")
                    + " changed" + (restated.size() > 1 ? " a day)" : ")"));
        }
        return phrases;
    }

    private static String days(List<Published> versions) {
        return Words.days(versions.stream().map(Published::date).toList());
    }
}
