package subak.cli.monitor;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.lake.MergedSource;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.extract.Extract;

/**
 * How fresh a source is, and what waits to reach its partitions.
 *
 * @param inInbox the files that the next extract would look at
 * @param unmerged the deliveries that have been taken but not merged
 */
public record SourceHealth(
        String name,
        Level freshness,
        @Nullable Instant newestEvent,
        @Nullable Long ageSeconds,
        int days,
        long rows,
        int deliveries,
        int inInbox,
        int unmerged,
        long rejectedRows) {
    static SourceHealth of(Context context, Source source, Manifest manifest, List<Problem> problems) {
        String name = source.name();
        NavigableMap<LocalDate, Partition> days = manifest.rows(Table.PARTITIONS, name);
        Instant newest = days.isEmpty() ? null : days.lastEntry().getValue().newest();
        Duration age = newest == null ? null : Duration.between(newest, context.now());
        int deliveries = manifest.rows(Table.DELIVERIES, name).size();
        Optional<MergedSource> merged = manifest.row(Table.SOURCES, name);
        int unmerged = deliveries - merged.map(MergedSource::through).orElse(0);

        Level freshness = judgeFreshness(source, age, problems);
        if (unmerged > 0) {
            String first = manifest.row(Table.DELIVERIES, name, deliveries - unmerged + 1)
                    .orElseThrow()
                    .path();
            String message = Words.count(unmerged, "delivery") + " taken but not merged, from " + first + " on";
            problems.add(new Problem(Level.WARN, name, "unmerged", message, "subak run"));
        }
        List<Integer> retracted =
                List.copyOf(manifest.rows(Table.RETRACTIONS, name).keySet());
        if (merged.filter(last -> !last.merging().equals(source.merging())
                        || !last.without().equals(retracted))
                .isPresent()) {
            String message = "its definition or its retractions changed after the last merge";
            problems.add(new Problem(Level.WARN, name, "outdated", message, "subak run"));
        }
        return new SourceHealth(
                name,
                freshness,
                newest,
                age == null ? null : age.toSeconds(),
                days.size(),
                days.values().stream()
                        .mapToLong(day -> DataFile.rows(day.files()))
                        .sum(),
                deliveries,
                inInbox(context, source, manifest, problems),
                unmerged,
                manifest.rows(Table.BATCHES, name).entrySet().stream()
                        .filter(batch -> !retracted.contains(batch.getKey()))
                        .mapToLong(batch -> batch.getValue().rejected())
                        .sum());
    }

    /** For example: 3h 20m old. */
    public String age() {
        if (ageSeconds == null) {
            return "no events";
        }
        return Words.duration(Duration.ofSeconds(Math.abs(ageSeconds))) + (ageSeconds < 0 ? " ahead" : " old");
    }

    private static int inInbox(Context context, Source source, Manifest manifest, List<Problem> problems) {
        try {
            Extract.Waiting waiting = Extract.waiting(context, source, manifest);
            for (String lookup : waiting.lookups()) {
                String message = "the lookup " + lookup + " is new or has changed since it was last read";
                problems.add(new Problem(Level.WARN, source.name(), "outdated", message, "subak run"));
            }
            return waiting.files().size();
        } catch (Failure | UncheckedIOException e) {
            String message = "its files cannot be looked at: " + Failure.of(e).getMessage();
            problems.add(new Problem(Level.WARN, source.name(), "inbox", message, "subak extract"));
            return 0;
        }
    }

    private static Level judgeFreshness(Source source, @Nullable Duration age, List<Problem> problems) {
        for (Level level : List.of(Level.ERROR, Level.WARN)) {
            Duration limit = level == Level.ERROR
                    ? source.freshness().errorAfter()
                    : source.freshness().warnAfter();
            if (limit != null && (age == null || age.compareTo(limit) > 0)) {
                String found = age == null ? "it has no events" : "its newest event is " + Words.duration(age) + " old";
                String message = found + ", and " + level + "_after is " + Words.duration(limit) + "; check the feed";
                problems.add(new Problem(level, source.name(), "freshness", message, "subak run"));
                return level;
            }
        }
        return Level.OK;
    }
}
