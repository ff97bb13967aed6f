package subak.cli.training;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import subak.cli.training.pages.PageLookup;
import subak.core.lake.Definition;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;

/**
 * One set's features for the labels, with a row for each label in input order. Columns of Subak's own types come straight from
 * the files' pages if they fit in memory, and a join gives the rest.
 */
final class FeatureLookup {
    private final Context context;
    private final Labels labels;
    private final SetFeatures set;
    private final SortedMap<Integer, Timeline.Reading> readings;
    private final @Nullable PageLookup picked;
    private final @Nullable String joined;

    /** @param readings what the labels of each span read */
    FeatureLookup(
            Context context,
            Labels labels,
            SetFeatures set,
            SortedMap<Integer, Timeline.Reading> readings,
            long memory) {
        this.context = context;
        this.labels = labels;
        this.set = set;
        this.readings = readings;
        List<Definition.Output> features = set.definition().features();
        picked = fromPages(plain(features), memory).orElse(null);
        List<Definition.Output> rest = picked == null
                ? features
                : features.stream()
                        .filter(column -> DataType.ofSql(column.type()).isEmpty())
                        .toList();
        joined = picked != null && rest.isEmpty() ? null : join(rest);
    }

    SetFeatures set() {
        return set;
    }

    /** Gives {@code use} a table for the labels from one place up to another, to read once. */
    <R> R over(long first, long end, Function<String, R> use) {
        String rest = joined == null ? "" : Labels.part(joined, first, end);
        if (picked == null) {
            return use.apply(rest);
        }
        return Duck.of(context)
                .over(
                        picked.rows((int) first, (int) end),
                        table -> use.apply(
                                rest.isEmpty() ? table : "(FROM " + table + " POSITIONAL JOIN " + rest + ")"));
    }

    private Optional<PageLookup> fromPages(List<Field> fields, long memory) {
        List<Field> entity = plain(set.definition().entityColumns());
        if (fields.isEmpty()
                || readings.isEmpty()
                || entity.size() < set.keyColumns().size()) {
            return Optional.empty();
        }
        Map<Timeline.Reading, Integer> sources = new LinkedHashMap<>();
        SortedMap<Integer, Integer> sourceOfSpan = new TreeMap<>();
        readings.forEach(
                (span, reading) -> sourceOfSpan.put(span, sources.computeIfAbsent(reading, first -> sources.size())));
        return PageLookup.of(
                context,
                labels.inSpans(set, sourceOfSpan),
                labels.rows(),
                sources.keySet().stream()
                        .map(reading -> new PageLookup.Source(reading.files(), reading.definition()))
                        .toList(),
                entity,
                fields,
                memory);
    }

    private String join(List<Definition.Output> columns) {
        Duck duck = Duck.of(context);
        String table = duck.newName("features");
        duck.execute("CREATE TABLE " + table + " AS SELECT found.* FROM " + labels.table() + " labels LEFT JOIN "
                + new SnapshotJoin(context.lake(), labels, set, columns).over(readings) + " found ON found."
                + Labels.PLACE + " = labels.rowid ORDER BY labels.rowid");
        return table;
    }

    private static List<Field> plain(List<Definition.Output> columns) {
        return columns.stream()
                .flatMap(column -> DataType.ofSql(column.type()).map(type -> new Field(column.name(), type)).stream())
                .toList();
    }
}
