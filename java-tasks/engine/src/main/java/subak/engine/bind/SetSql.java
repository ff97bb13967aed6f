package subak.engine.bind;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.project.Expression;
import subak.core.project.Feature;
import subak.core.project.FeatureSet;
import subak.core.project.Lookup;
import subak.engine.Sql;

/** The SQL of a feature set that binding and computing share. */
public final class SetSql {
    private static final Pattern DATE_PARAMETER = Pattern.compile("('[^']*'|\"[^\"]*\"|--[^\\n]*)|\\$snapshot_date\\b");

    private SetSql() {}

    /** The events that count, joined to the set's lookups. */
    public static String events(FeatureSet set, String events, Function<Lookup, String> lookupTable) {
        StringBuilder sql = new StringBuilder(
                "(SELECT * FROM " + events + " AS " + Sql.name(set.source().name()));
        for (Lookup lookup : set.joins()) {
            sql.append(" LEFT JOIN " + lookupTable.apply(lookup) + " AS " + Sql.name(lookup.name()) + " USING ("
                    + Sql.names(lookup.key()) + ")");
        }
        return sql + (set.where() == null ? "" : " WHERE " + set.where().enclosed()) + ")";
    }

    /** The condition for an event to count toward a feature; null if all do. */
    public static @Nullable String filter(Feature feature) {
        List<String> conditions = new ArrayList<>();
        if (feature.where() != null) {
            conditions.add(feature.where().enclosed());
        }
        feature.by().forEach((column, value) -> conditions.add(Sql.name(column) + " = " + Sql.text(value)));
        return conditions.isEmpty() ? null : Sql.all(conditions);
    }

    /** A set's own query, for one day and over that day's window. */
    public static String query(Expression sql, String events, LocalDate day) {
        String dated = DATE_PARAMETER
                .matcher(sql.sql())
                .replaceAll(match ->
                        Matcher.quoteReplacement(match.group(1) == null ? "(" + Sql.date(day) + ")" : match.group()));
        return "(WITH events AS " + events + " SELECT * FROM (" + dated + "\n))";
    }

    /** The snapshot's columns from a table of all but the derived ones. */
    public static String finish(BoundSet bound, String table, LocalDate day) {
        Map<String, String> types = bound.types();
        String rows = "SELECT *, " + Sql.date(day) + " AS " + FeatureSet.DAY_COLUMN + " FROM " + table;
        // A new layer only where a column reads an earlier one keeps hundreds of derived columns shallow.
        List<String> layer = new ArrayList<>();
        StringBuilder added = new StringBuilder();
        for (Map.Entry<String, Expression> derived : bound.set().derived().entrySet()) {
            if (layer.stream().anyMatch(derived.getValue()::mentions)) {
                rows = "SELECT *" + added + " FROM (" + rows + ")";
                layer.clear();
                added.setLength(0);
            }
            layer.add(derived.getKey());
            added.append(", CAST(" + derived.getValue().enclosed() + " AS " + types.get(derived.getKey()) + ") AS "
                    + Sql.name(derived.getKey()));
        }
        return "SELECT " + Sql.names(types.keySet()) + " FROM (SELECT *" + added + " FROM (" + rows + "))";
    }
}
