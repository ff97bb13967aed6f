package subak.cli.training;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.PublishedSet;
import subak.core.lake.Table;
import subak.core.project.DayCalendar;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;

/** One feature set's part of a training set. */
final class SetFeatures {
    private final Context context;
    private final String name;
    private final int position;
    private final Definition definition;
    private final DayCalendar calendar;
    private final Timeline timeline;
    private final List<Timeline.Span> spans;

    /** How many labels each span holds, for those that hold any. */
    private final SortedMap<Integer, Long> counts = new TreeMap<>();

    /** Everything comes from the manifest, so that a later change to the project file changes nothing. */
    SetFeatures(Context context, Manifest manifest, String name, int position, Mode mode) {
        PublishedSet published = manifest.row(Table.FEATURE_SETS, name)
                .orElseThrow(() -> context.project().featureSets().containsKey(name)
                        ? Failure.refused(name + " has no snapshot in manifest " + manifest.number()
                                + "; publish some with subak run")
                        : Failure.usage(Words.unknown("feature set", name, manifest.names(Table.FEATURE_SETS))));
        this.context = context;
        this.name = name;
        this.position = position;
        this.definition =
                manifest.row(Table.DEFINITIONS, name, published.definition()).orElseThrow();
        this.calendar = new DayCalendar(definition.zone(), published.closesAfter());
        this.timeline = new Timeline(manifest, name, definition, mode, published.closesAfter());
        this.spans = timeline.spans();
    }

    String name() {
        return name;
    }

    Definition definition() {
        return definition;
    }

    DayCalendar calendar() {
        return calendar;
    }

    Timeline timeline() {
        return timeline;
    }

    /** The column of the labels that holds their span in this set's timeline. */
    String spanColumn() {
        return "span" + position;
    }

    /** The columns of the labels that hold this set's entity. */
    List<String> keyColumns() {
        return IntStream.range(0, definition.entity().size())
                .mapToObj(i -> "key" + position + "_" + i)
                .toList();
    }

    String outputName(Definition.Output feature) {
        return name + "__" + feature.name();
    }

    void count(Labels labels) {
        Duck.of(context)
                .list(
                        "SELECT " + spanColumn() + ", count(*) FROM " + labels.table() + " GROUP BY 1",
                        row -> Map.entry(row.getInt(1), row.getLong(2)))
                .forEach(span -> counts.put(span.getKey(), span.getValue()));
    }

    long labelsWhere(Predicate<Timeline.Span> test) {
        return counts.entrySet().stream()
                .filter(span -> test.test(spans.get(span.getKey())))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** A condition on the labels. */
    String lacksSnapshot() {
        return counts.keySet().stream()
                .filter(index -> spans.get(index).read() == null)
                .map(String::valueOf)
                .collect(joining(", ", spanColumn() + " IN (", ")"));
    }

    SortedSet<LocalDate> daysRead() {
        return readings(Timeline.Span::read).values().stream()
                .map(Timeline.Reading::day)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    FeatureLookup values(Labels labels, long memory) {
        return new FeatureLookup(context, labels, this, readings(Timeline.Span::read), memory);
    }

    /** How many labels got other values in the finished file than their day's snapshot had at their time. */
    long changedAfter(Labels labels, Path finished, long memory) {
        SortedMap<Integer, Timeline.Reading> superseded = readings(Timeline.Span::superseded);
        if (superseded.isEmpty()) {
            return 0;
        }
        String differences = definition.features().stream()
                .map(feature ->
                        "was." + Sql.name(feature.name()) + " IS DISTINCT FROM now." + Sql.name(outputName(feature)))
                .collect(joining(", "));
        String restated = superseded.keySet().stream().map(String::valueOf).collect(joining(", "));
        return new FeatureLookup(context, labels, this, superseded, memory)
                .columns(definition.features(), context.resources().threads(), memory)
                .over(
                        0,
                        labels.rows(),
                        was -> Duck.of(context)
                                .number("SELECT count(*) FILTER (labels." + spanColumn() + " IN (" + restated
                                        + ") AND list_contains([" + differences + "], true)) FROM " + labels.table()
                                        + " labels POSITIONAL JOIN " + was + " was POSITIONAL JOIN "
                                        + Sql.parquet(finished)
                                        + " now"));
    }

    private SortedMap<Integer, Timeline.Reading> readings(Function<Timeline.Span, Timeline.@Nullable Reading> choose) {
        SortedMap<Integer, Timeline.Reading> readings = new TreeMap<>();
        for (int index : counts.keySet()) {
            Timeline.Reading reading = choose.apply(spans.get(index));
            if (reading != null) {
                readings.put(index, reading);
            }
        }
        return readings;
    }
}
