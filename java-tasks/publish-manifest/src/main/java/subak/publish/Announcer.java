package subak.publish;

import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Commit;
import subak.core.lake.Manifest;
import subak.core.plan.Dates;
import subak.core.plan.Planner;
import subak.core.project.FeatureSet;
import subak.core.project.Webhook;
import subak.core.task.Context;
import subak.core.task.Report;

/** Tells the command's result and the webhooks of each of a set's publications, at least once. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    private static final int ENTITIES_SHOWN = 5;

    private final Context context;
    private final FeatureSet set;
    private final long reportAfter;
    private final Map<String, Webhook> webhooks = new LinkedHashMap<>();
    private final Unreported unreported;
    private @Nullable Bookmarks bookmarks;

    private record Stale(String featureSet, LocalDate date) {}

    Announcer(Context context, FeatureSet set, Dates dates, long reportAfter) {
        this.context = context;
        this.set = set;
        this.reportAfter = reportAfter;
        unreported = new Unreported(context.lake().store(), set.name(), dates, context.now());
        for (Webhook webhook : context.project().webhooks()) {
            if (webhook.on().contains(Webhook.Event.PUBLISHED) || webhook.on().contains(Webhook.Event.RESTATED)) {
                webhooks.put(webhook.id(), webhook);
            }
        }
    }

    /** Comes before each try at a commit, so that a crash just after it leaves every listener a mark to go on from. */
    void prepare(Publication publication, Commit commit) {
        if (publication.manifest() == 0) {
            unreported.forgetLostRace();
            return;
        }
        bookmarks().enrol(webhooks.keySet(), commit.number() - 1);
        unreported.note(commit.header(), context.now());
    }

    /** Reports this publication and any that was never reported, and gives the number of their rows. */
    long announce(Publication own) {
        Manifest head = context.lake().lastSeen();
        Set<Long> owed = unreported.claim(head.number(), context.now());
        owed.add(own.manifest());
        List<Published> versions =
                Published.in(manifest -> manifest > reportAfter || owed.contains(manifest), head, set.name());
        Report report = context.report();
        report.add("published", versions);
        Published.describe(versions).forEach(phrase -> report.say(set.name() + ": " + phrase));
        if (!own.changedEntities().isEmpty()) {
            List<String> shown =
                    own.changedEntities().stream().limit(ENTITIES_SHOWN).toList();
            boolean more = own.changedEntities().size() > shown.size()
                    || versions.stream().anyMatch(each -> each.version() > 1 && each.changedEntities() > shown.size());
            report.say(set.name() + ": changed " + String.join(", ", shown) + (more ? " and others" : ""));
        }
        List<LocalDate> stale = new Planner(set, head).stale();
        report.add(
                "stale", stale.stream().map(day -> new Stale(set.name(), day)).toList());
        if (!stale.isEmpty()) {
            LOG.warn("still stale, until the next run: {}", Words.days(stale));
        }

        return versions.stream().mapToLong(Published::rows).sum();
    }

    /** Failing to only means that the next result repeats this one. */
    void markReported() {
        try {
            unreported.settle();
        } catch (UncheckedIOException e) {
            LOG.warn(
                    "could not record that the publication was reported: {}",
                    Failure.of(e).getMessage());
        }
    }

    /** The view must show the manifest first, since a receiver may read it at once. */
    void notifyWebhooks() {
        webhooks.forEach(
                (listener, webhook) -> bookmarks().find(listener).ifPresent(told -> notify(listener, webhook, told)));
    }

    private void notify(String listener, Webhook webhook, long told) {
        Map<Long, List<Published>> byManifest =
                Published.in(manifest -> manifest > told, context.lake().lastSeen(), set.name()).stream()
                        .collect(Collectors.groupingBy(Published::manifest, TreeMap::new, Collectors.toList()));
        for (Map.Entry<Long, List<Published>> publication : byManifest.entrySet()) {
            List<Published> wanted = publication.getValue().stream()
                    .filter(each -> webhook.on().contains(each.event()))
                    .toList();
            if (!wanted.isEmpty() && !post(webhook, publication.getKey(), wanted)) {
                LOG.warn("the next publish-manifest will announce manifest {} again", publication.getKey());
                return;
            }
            bookmarks().advance(listener, publication.getKey());
        }
    }

    private boolean post(Webhook webhook, long manifest, List<Published> versions) {
        Webhook.Event event = versions.stream()
                .map(Published::event)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        String text =
                set.name() + " " + String.join(" and ", Published.describe(versions)) + " in manifest " + manifest;
        return context.notifier()
                .post(webhook, event, text, new TreeMap<>(Map.of("manifest", manifest, "published", versions)));
    }

    private Bookmarks bookmarks() {
        if (bookmarks == null) {
            bookmarks = new Bookmarks(context.lake().store(), set.name());
        }
        return bookmarks;
    }
}
