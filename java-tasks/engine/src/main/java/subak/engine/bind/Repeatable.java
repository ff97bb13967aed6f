package subak.engine.bind;

import java.util.Locale;
import java.util.Set;
import subak.core.project.Expression;
import subak.core.project.Place;
import subak.engine.Duck;
import tools.jackson.databind.JsonNode;

/** Refuses SQL that could give another answer tomorrow from the same data, since no fingerprint would notice. */
public final class Repeatable {
    /** Those of DuckDB's functions and macros that read the clock, a random source or the session. */
    static final Set<String> UNSTEADY = Set.of(
            "now",
            "today",
            "ago",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_localtime",
            "current_localtimestamp",
            "get_current_time",
            "get_current_timestamp",
            "transaction_timestamp",
            "pg_postmaster_start_time",
            "pg_conf_load_time",
            "random",
            "setseed",
            "uuid",
            "uuidv4",
            "uuidv7",
            "gen_random_uuid",
            "nextval",
            "currval",
            "getenv",
            "getvariable",
            "current_setting",
            "current_query",
            "current_query_id",
            "current_connection_id",
            "current_transaction_id",
            "txid_current",
            "version",
            "stats",
            "setval",
            "vector_type",
            "write_log",
            "current_database",
            "current_schema",
            "current_schemas",
            "in_search_path",
            "reservoir_quantile",
            "sleep_ms");

    private static final Set<String> WITHOUT_BRACKETS =
            Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");
    private static final Set<String> TABLE_FUNCTIONS =
            Set.of("unnest", "range", "generate_series", "json_each", "json_tree");

    private Repeatable() {}

    static void requireExpression(Duck duck, Expression expression) {
        if (expression.tokens().stream()
                        .map(token -> token.equals("(") ? 1 : token.equals(")") ? -1 : 0)
                        .reduce(0, (depth, step) -> depth < 0 ? depth : depth + step)
                != 0) {
            throw expression.place().error("the brackets in '" + expression.sql() + "' do not match");
        }
        requireQuery(duck, new Expression("SELECT " + expression.enclosed(), expression.place()));
    }

    static void requireQuery(Duck duck, Expression query) {
        JsonNode tree = tree(duck, query);
        if (tree.path("error").asBoolean()) {
            throw query.place().error(tree.path("error_message").asString(""));
        }
        if (tree.path("statements").size() != 1) {
            throw query.place().error("sql holds exactly one SELECT");
        }
        walk(tree, query.place());
    }

    static boolean hasWindowFunction(Duck duck, Expression expression) {
        return has("WINDOW", duck, expression);
    }

    public static boolean hasSubquery(Duck duck, Expression expression) {
        return expression.tokens().contains("(") && has("SUBQUERY", duck, expression);
    }

    private static boolean has(String nodeClass, Duck duck, Expression expression) {
        return tree(duck, new Expression("SELECT " + expression.enclosed(), expression.place()))
                .findValuesAsString("class")
                .contains(nodeClass);
    }

    private static JsonNode tree(Duck duck, Expression query) {
        return duck.parse(query.sql()).orElseThrow(() -> query.place().error("this SQL nests too deeply"));
    }

    private static void walk(JsonNode node, Place place) {
        String function = node.path("function_name").asString("").toLowerCase(Locale.ROOT);
        String word = node.path("column_names").path(0).asString("").toLowerCase(Locale.ROOT);
        String tableFunction =
                node.path("function").path("function_name").asString("").toLowerCase(Locale.ROOT);
        if (UNSTEADY.contains(function)
                || WITHOUT_BRACKETS.contains(word)
                || (function.equals("age") && arguments(node) == 1)) {
            throw place.error(
                    function + word
                            + " gives another value each time, so results could not be repeated; use snapshot_date or a column instead");
        }
        if (node.path("type").asString("").endsWith("_QUERY_NODE")) {
            throw place.error("SQL here only reads; it cannot hold a statement that writes");
        }
        if (node.hasNonNull("sample")) {
            throw place.error("a sample gives other rows each time, so results could not be repeated");
        }
        if ((!tableFunction.isEmpty() && !TABLE_FUNCTIONS.contains(tableFunction))
                || node.path("table_name").asString("").contains(".")) {
            throw place.error(
                    "SQL here cannot read outside the lake, because a change there would go unseen; declare a lookup instead");
        }
        node.forEach(child -> walk(child, place));
    }

    private static int arguments(JsonNode function) {
        return function.path("children").size() + function.path("arguments").size();
    }
}
