package subak.cli.training;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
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
    private final @Nullable PageLookup pages;
    /** A table of the columns that pages cannot give. */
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
        pages = plain(features).isEmpty() ? null : findRows(memory).orElse(null);
        joined = join(pages == null ? features : others(features));
    }

    /** Gives a table of some features, and perhaps of others too. */
    LabelTable columns(List<Definition.Output> columns, int threads, long memory) {
        List<Field> fields = plain(columns);
        if (pages == null || fields.isEmpty()) {
            return LabelTable.of(Objects.requireNonNullElse(joined, labels.table()));
        }
        PageLookup.Picked picked = pages.pick(fields, threads, memory).orElse(null);
        if (picked == null) {
            return LabelTable.of(requireNonNull(join(columns)));
        }
        LabelTable own =
                (first, end, use) -> Duck.of(context).over(picked.rows((int) first, (int) end), use::applyAsLong);
        return fields.size() == columns.size() ? own : own.beside(LabelTable.of(requireNonNull(joined)));
    }

    private Optional<PageLookup> findRows(long memory) {
        List<Field> entity = plain(set.definition().entityColumns());
        if (readings.isEmpty() || entity.size() < set.keyColumns().size()) {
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
                memory);
    }

    private @Nullable String join(List<Definition.Output> columns) {
        if (columns.isEmpty()) {
            return null;
        }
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

    private static List<Definition.Output> others(List<Definition.Output> columns) {
        return columns.stream()
                .filter(column -> DataType.ofSql(column.type()).isEmpty())
                .toList();
    }
}
