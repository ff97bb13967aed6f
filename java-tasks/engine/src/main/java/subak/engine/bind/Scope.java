package subak.engine.bind;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Exit;
import subak.core.Words;
import subak.core.project.Expression;
import subak.core.project.Place;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.engine.SqlFailure;

/** A table's columns, against which the user's expressions are tried. What does not bind is a fault in the project file. */
record Scope(Duck duck, Map<String, String> columns) {
    private static final Pattern UNKNOWN_COLUMN = Pattern.compile(
            "(?:Referenced column|Column) \"(.*?)\" (?:was )?not found|Referenced column (.*?) was not found");

    String table() {
        return Sql.empty(columns);
    }

    /** The type of an expression over one row. */
    String typeOf(Expression expression) {
        // Aggregates and window functions are errors in a WHERE clause.
        return describe(
                        "SELECT " + expression.enclosed() + " FROM " + table() + " WHERE " + expression.enclosed()
                                + " IS NULL",
                        expression.place())
                .get(0)
                .getValue();
    }

    void requireCondition(@Nullable Expression expression) {
        if (expression != null && !typeOf(expression).equals("BOOLEAN")) {
            throw expression
                    .place()
                    .error("'" + expression.sql() + "' must be true or false, but it is " + typeOf(expression));
        }
    }

    void requireColumn(String name, Place place) {
        if (!columns.containsKey(name)) {
            throw place.error(Words.unknown("column", name, visible()));
        }
    }

    List<Map.Entry<String, String>> describe(String query, Place place) {
        return explaining(place, () -> duck.describe(query));
    }

    /** Works an expression out on a row of nulls, which finds the constants in it that are wrong. */
    void evaluate(String expression, Place place) {
        explaining(
                place,
                () -> duck.list(
                        "SELECT " + expression + " FROM (SELECT 1) LEFT JOIN " + table() + " ON false", row -> true));
    }

    private <T> T explaining(Place place, Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlFailure e) {
            if (e.exit() == Exit.RETRY) {
                throw e;
            }
            Matcher unknown = UNKNOWN_COLUMN.matcher(e.reason());
            throw place.error(
                    unknown.find()
                            ? Words.unknown("column", unknown.group(unknown.group(1) == null ? 2 : 1), visible())
                            : e.reason());
        }
    }

    private List<String> visible() {
        return columns.keySet().stream().filter(name -> !name.startsWith("_")).toList();
    }
}
