package subak.cli.training;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.project.DayCalendar;

/** Which published version a label reads, as a function of its time alone. */
final class Timeline {
    private final Manifest manifest;
    private final String set;
    private final Definition current;
    private final NavigableMap<Instant, Span> spans = new TreeMap<>(Map.of(Instant.MIN, Span.NOTHING));

    /** One version of one day's snapshot. */
    record Reading(LocalDate day, int version, List<DataFile> files, Definition definition) {}

    /**
     * What holds for the labels of a stretch of time.
     *
     * @param read null if they have no snapshot
     * @param superseded the version of the same day that stood at the time, or else its first, if {@code read} is a later one
     * @param unpublished whether that day had no version yet
     */
    record Span(@Nullable Reading read, @Nullable Reading superseded, boolean unpublished) {
        static final Span NOTHING = new Span(null, null, false);
    }

    Timeline(Manifest manifest, String set, Definition current, Mode mode, Duration closesAfter) {
        this.manifest = manifest;
        this.set = set;
        this.current = current;
        if (mode == Mode.RESTATED) {
            manifest.rows(Table.SNAPSHOTS, set).forEach((day, snapshot) -> addRestated(day, snapshot, closesAfter));
        } else {
            addAsPublished();
        }
    }

    List<Span> spans() {
        return List.copyOf(spans.values());
    }

    /** SQL for the index of the span that a time falls in, by binary search. */
    String spanOf(String time) {
        return search(time, List.copyOf(spans.keySet()), 0, spans.size());
    }

    private static String search(String time, List<Instant> starts, int from, int to) {
        if (to - from == 1) {
            return Integer.toString(from);
        }
        int middle = (from + to) / 2;
        return "CASE WHEN epoch_us(" + time + ") < " + micros(starts.get(middle)) + " THEN "
                + search(time, starts, from, middle) + " ELSE " + search(time, starts, middle, to) + " END";
    }

    private static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /** A day is read from its closing until the next day's, whether or not the next has a snapshot. */
    private void addRestated(LocalDate day, Snapshot snapshot, Duration closesAfter) {
        Reading read = reading(day, snapshot.current(), lastFoundRightUnder(snapshot));
        if (read == null) {
            return;
        }
        DayCalendar calendar = new DayCalendar(read.definition().zone(), closesAfter);
        Instant from = calendar.closing(day);
        Instant until = calendar.closing(day.plusDays(1));
        spans.tailMap(from, true).clear();
        spans.put(
                from,
                new Span(read, superseded(day, snapshot, snapshot.versions().get(0)), true));
        for (Snapshot.Version version : snapshot.versions()) {
            if (version.publishedAt().isBefore(until)) {
                spans.put(
                        Collections.max(List.of(from, version.publishedAt())),
                        new Span(read, superseded(day, snapshot, version), false));
            }
        }
        spans.put(until, Span.NOTHING);
    }

    /** A new definition that gives equal values makes no version, but it may have another zone or other empty values. */
    private Definition lastFoundRightUnder(Snapshot snapshot) {
        Definition written = definition(snapshot.current().definition());
        Definition later = definition(snapshot.definition());
        return later.types().equals(written.types()) ? later : written;
    }

    private Definition definition(String key) {
        return manifest.row(Table.DEFINITIONS, set, key).orElseThrow();
    }

    private @Nullable Reading superseded(LocalDate day, Snapshot snapshot, Snapshot.Version version) {
        return version.number() == snapshot.current().number() ? null : reading(day, version);
    }

    private void addAsPublished() {
        List<Map.Entry<LocalDate, Snapshot.Version>> publications = new ArrayList<>();
        manifest.rows(Table.SNAPSHOTS, set)
                .forEach((day, snapshot) ->
                        snapshot.versions().forEach(version -> publications.add(Map.entry(day, version))));
        publications.sort(
                Comparator.comparingLong(publication -> publication.getValue().manifest()));
        LocalDate newest = LocalDate.MIN;
        for (Map.Entry<LocalDate, Snapshot.Version> publication : publications) {
            if (!publication.getKey().isBefore(newest)) {
                newest = publication.getKey();
                spans.put(
                        publication.getValue().publishedAt(),
                        new Span(reading(newest, publication.getValue()), null, false));
            }
        }
    }

    private @Nullable Reading reading(LocalDate day, Snapshot.Version version) {
        return reading(day, version, definition(version.definition()));
    }

    /** Null for a version from when the set had another entity, which says nothing about these labels. */
    private @Nullable Reading reading(LocalDate day, Snapshot.Version version, Definition definition) {
        return definition.entityColumns().equals(current.entityColumns())
                ? new Reading(day, version.number(), version.files(), definition)
                : null;
    }
}
