package subak.cli.read;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.cli.table.Values;
import subak.core.lake.Definition;
import subak.core.lake.Snapshot;
import subak.engine.LakeTables;
import subak.engine.Sql;

/** The query for the values that differ between two versions. What one of them lacks counts as null there. */
record Difference(Side before, Side after) {
    /** Stands for the feature where an entity comes or goes with nothing but nulls. */
    private static final String ROW = "(row)";

    /** One version, with the DuckDB type of each column. */
    record Side(String alias, String table, Map<String, String> entity, Map<String, String> features) {
        static Side of(String alias, Definition definition, LakeTables tables, Snapshot.Version version) {
            Map<String, String> entity = new LinkedHashMap<>();
            Map<String, String> features = new LinkedHashMap<>();
            for (Definition.Output column : definition.columns()) {
                (definition.entity().contains(column.name()) ? entity : features).put(column.name(), column.type());
            }
            return new Side(
                    alias,
                    "(SELECT *, 'present' AS _row FROM " + tables.snapshot(version.files()) + ") " + alias,
                    entity,
                    features);
        }
    }

    /** SQL for one column of both versions: as types that can be compared, and as text. */
    private record Pair(String name, String before, String after, String beforeText, String afterText) {
        String differs() {
            return "(" + before + " IS DISTINCT FROM " + after + ")";
        }

        String change(int position, String condition) {
            return "CASE WHEN " + condition + " THEN {'position': " + position + ", 'feature': " + Sql.text(name)
                    + ", 'before': " + beforeText + ", 'after': " + afterText + "} END";
        }
    }

    String sql() {
        List<Pair> entity = pairs(before.entity(), after.entity());
        List<Pair> features = pairs(before.features(), after.features());
        Pair row = new Pair(ROW, "a._row", "b._row", "a._row", "b._row");
        String anyDiffers = Stream.concat(Stream.of("false"), features.stream().map(Pair::differs))
                .collect(joining(" OR ", "(", ")"));
        StringJoiner changes = new StringJoiner(", ", "[", "]");
        for (int position = 0; position < features.size(); position++) {
            changes.add(features.get(position)
                    .change(position, features.get(position).differs()));
        }
        changes.add(row.change(features.size(), "NOT " + anyDiffers));
        String keys = entity.stream()
                .map(key -> "coalesce(" + key.after() + ", " + key.before() + ") AS " + Sql.name(key.name()))
                .collect(joining(", "));
        String sameEntity = before.entity().keySet().equals(after.entity().keySet())
                ? Sql.all(entity.stream()
                        .map(key -> key.before() + " IS NOT DISTINCT FROM " + key.after())
                        .toList())
                : "false";
        String names = Sql.names(entity.stream().map(Pair::name).toList());
        return "SELECT " + names + ", _change.feature, _change.before, _change.after FROM (SELECT " + keys
                + ", unnest(list_filter(" + changes + ", lambda _each: _each IS NOT NULL)) AS _change FROM "
                + before.table() + " FULL JOIN " + after.table() + " ON " + sameEntity + " WHERE " + row.differs()
                + " OR " + anyDiffers + ") _all ORDER BY "
                + entity.stream().map(key -> "_all." + Sql.name(key.name())).collect(joining(", "))
                + ", _change.position";
    }

    private List<Pair> pairs(Map<String, String> beforeTypes, Map<String, String> afterTypes) {
        return Stream.concat(afterTypes.keySet().stream(), beforeTypes.keySet().stream())
                .distinct()
                .map(name -> pair(name, beforeTypes.get(name), afterTypes.get(name)))
                .toList();
    }

    private Pair pair(String name, @Nullable String beforeType, @Nullable String afterType) {
        String old = beforeType == null ? "NULL" : before.alias() + "." + Sql.name(name);
        String now = afterType == null ? "NULL" : after.alias() + "." + Sql.name(name);
        String oldText = Values.sql(old, Objects.toString(beforeType, ""));
        String nowText = Values.sql(now, Objects.toString(afterType, ""));
        // Two types may have none in common that holds every value of both.
        boolean oneType = beforeType == null || afterType == null || beforeType.equals(afterType);
        return oneType
                ? new Pair(name, old, now, oldText, nowText)
                : new Pair(name, oldText, nowText, oldText, nowText);
    }
}
