package subak.cli.training;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.plan.Dates;
import subak.core.plan.Planner;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.Duck;

/** What a user must know of one set's values before training on them. */
record Caveats(Context context, Manifest manifest, Mode mode, Labels labels, SetFeatures set) {
    /**
     * @param missing labels with no snapshot
     * @param changedAfter labels whose values are not those that their day's snapshot had at their time
     * @param publishedAfter labels whose day was first published after their time
     */
    record Summary(String featureSet, long missing, long changedAfter, long publishedAfter, List<String> lookups) {}

    void requireSnapshots() {
        long missing = missing();
        if (missing == 0) {
            return;
        }
        boolean restated = mode == Mode.RESTATED;
        ZoneId zone = set.calendar().zone();
        // Less the wait, a day starts on a whole minute, so one time from each minute stands for all of it.
        SortedSet<LocalDate> days = new TreeSet<>(Duck.of(context)
                .list(
                        "SELECT min(epoch_us(" + Labels.TIME + ")) FROM " + labels.table() + " WHERE "
                                + set.lacksSnapshot() + " GROUP BY floor((epoch_us(" + Labels.TIME + ") - "
                                + (restated ? set.calendar().closesAfter().toMillis() * 1000 : 0) + ") / 6e7)",
                        row -> {
                            Instant time = Instant.EPOCH.plus(row.getLong(1), ChronoUnit.MICROS);
                            return restated ? set.calendar().lastClosed(time) : LocalDate.ofInstant(time, zone);
                        }));
        String start = Words.count(missing, "label") + (missing == 1 ? " has" : " have") + " no snapshot of "
                + set.name() + " in manifest " + manifest.number();
        throw Failure.refused(start
                + (restated
                        ? ", for lack of " + Words.days(days) + ". Publish them with subak run"
                                + Dates.between(days.first(), days.last()).arguments()
                        : ": none had been published at their times, on " + Words.days(days)
                                + ". A backfill counts from when it ran, so use --values restated for earlier labels")
                + ", or give --allow-missing for nulls");
    }

    Summary report(Path finished) {
        List<String> lookups = mode == Mode.RESTATED ? set.definition().lookups() : List.of();
        Summary summary = new Summary(
                set.name(),
                missing(),
                set.changedAfter(labels, finished, Assembly.memory(context)),
                set.labelsWhere(Timeline.Span::unpublished),
                lookups);
        say(summary.missing(), "had no snapshot, and got nulls");
        if (mode == Mode.RESTATED) {
            say(Words.count(summary.changedAfter(), "label") + " read values that changed after the label's time");
            say(summary.publishedAfter(), "read a day that was first published after the label's time");
            warnIfStale();
        }
        if (!lookups.isEmpty()) {
            say("it joins " + String.join(", ", lookups)
                    + " as of this manifest, which may know more than was known at a label's time");
        }
        say(
                set.labelsWhere(span -> span.read() != null
                        && !span.read()
                                .definition()
                                .columns()
                                .equals(set.definition().columns())),
                "read a snapshot with other columns than today's; what it lacked is null");
        String anyNull = set.keyColumns().stream().map(key -> key + " IS NULL").collect(joining(" OR "));
        say(
                Duck.of(context).number("SELECT count(*) FROM " + labels.table() + " WHERE " + anyNull),
                "had no entity, and got the values of one with no events");
        return summary;
    }

    /** Only the newest manifest can be brought up to date. */
    private void warnIfStale() {
        FeatureSet defined = context.project().featureSets().get(set.name());
        if (defined != null && manifest.number() == context.lake().lastSeen().number()) {
            SortedSet<LocalDate> stale = set.daysRead();
            stale.retainAll(new HashSet<>(new Planner(defined, manifest).stale()));
            if (!stale.isEmpty()) {
                say("it read stale snapshots, which subak run would restate: " + Words.days(stale));
            }
        }
    }

    private long missing() {
        return set.labelsWhere(span -> span.read() == null);
    }

    private void say(long count, String predicate) {
        if (count > 0) {
            say(Words.count(count, "label") + " " + predicate);
        }
    }

    private void say(String line) {
        context.report().say(set.name() + ": " + line);
    }
}
