package subak.extract.judge;

import java.util.LinkedHashMap;
import java.util.Map;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Expression;
import subak.core.project.Schema;
import subak.core.project.Source;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.engine.bind.Repeatable;

/**
 * The SQL of a computed column. Like a value that is read, one that does not fit its type is null and counts as failed.
 *
 * @param value the column's value
 * @param failed whether it failed, in a row that already has the column
 * @param text what it gave before it had to fit
 */
record Computed(String value, String failed, String text) {
    static Map<String, Computed> of(Duck duck, Schema schema) {
        Map<String, Computed> all = new LinkedHashMap<>();
        Map<String, String> above = new LinkedHashMap<>(Map.of(Source.FILE_COLUMN, "VARCHAR"));
        for (Column column : schema.columns()) {
            if (column.sql() != null) {
                String given = duck.describe("SELECT " + column.sql().enclosed() + " FROM " + Sql.empty(above))
                        .get(0)
                        .getValue();
                all.put(column.name(), of(column, column.sql(), given, Repeatable.hasSubquery(duck, column.sql())));
            }
            above.put(column.name(), column.type().sql());
        }
        return all;
    }

    private static Computed of(Column column, Expression expression, String givenType, boolean hasSubquery) {
        DataType type = column.type();
        boolean text = givenType.equals("VARCHAR");
        String given = text ? "nullif(" + expression.enclosed() + ", '')" : expression.enclosed();
        String cast = "CAST(" + given + " AS " + type.sql() + ")";
        String fits = null;
        if (type.equals(DataType.DOUBLE) || type.isTime()) {
            fits = "isfinite(" + cast + ")";
        } else if (type.isNumber() && !column.round() && !givenType.equals(type.sql())) {
            fits = text ? cast + "::DOUBLE = " + given + "::DOUBLE" : cast + " = " + given;
        }
        // DuckDB cannot catch the errors of a subquery.
        String attempt = hasSubquery ? "(" : "TRY(";
        return new Computed(
                attempt + (fits == null ? cast : "CASE WHEN " + fits + " THEN " + cast + " END") + ")",
                "CASE WHEN " + Sql.name(column.name()) + " IS NULL THEN " + attempt + given
                        + " IS NULL) IS NOT TRUE ELSE false END",
                attempt + given + "::VARCHAR)");
    }
}
