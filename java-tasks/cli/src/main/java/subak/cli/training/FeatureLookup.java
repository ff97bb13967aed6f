package subak.cli.training;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import subak.cli.training.pages.PageLookup;
import subak.core.lake.Definition;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;

/**
 * One set's features for the labels, as a table with a row for each label in input order. Columns of Subak's own types come
 * straight from the files' pages if they fit in memory, and a join gives the rest.
 *
 * @param readings what the labels of each span read
 */
record FeatureLookup(
        Context context, Labels labels, SetFeatures set, SortedMap<Integer, Timeline.Reading> readings, long memory) {
    /** The table can be read once, inside {@code use}. */
    <R> R over(Function<String, R> use) {
        List<Definition.Output> features = set.definition().features();
        Optional<Feed> picked = fromPages(plain(features));
        if (picked.isEmpty()) {
            return use.apply(joined(features));
        }
        List<Definition.Output> rest = features.stream()
                .filter(column -> DataType.ofSql(column.type()).isEmpty())
                .toList();
        return Duck.of(context)
                .over(
                        picked.get(),
                        table -> use.apply(
                                rest.isEmpty() ? table : "(FROM " + table + " POSITIONAL JOIN " + joined(rest) + ")"));
    }

    private Optional<Feed> fromPages(List<Field> fields) {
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

    private String joined(List<Definition.Output> columns) {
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
