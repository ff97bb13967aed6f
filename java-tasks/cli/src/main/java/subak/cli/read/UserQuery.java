package subak.cli.read;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import subak.core.Failure;
import subak.core.Json;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.engine.SqlFailure;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A user's query as DuckDB parses it, which tells what it needs of the lake before any file is fetched. */
final class UserQuery {
    /** Functions that may stand in a condition on the day, because they give the same answer when it is run again. */
    private static final Pattern STEADY = Pattern.compile("\\W+|to_\\w+s|trunc|year|month|day|date_(trunc|part)");

    private static final Set<String> PLAIN_EXPRESSIONS =
            Set.of("COMPARISON", "BETWEEN", "OPERATOR", "CONJUNCTION", "CAST", "TYPE", "CONSTANT");

    private final Duck duck;
    private final JsonNode tree;

    private UserQuery(Duck duck, JsonNode tree) {
        this.duck = duck;
        this.tree = tree;
    }

    static UserQuery parse(Duck duck, String sql) {
        JsonNode tree = tree(duck, sql);
        if (tree.path("error_type").asString("").equals("parser")) {
            throw Failure.usage(
                    "the query failed: " + tree.path("error_message").asString(""));
        }
        // These functions write logs and profiles to any path, or run SQL that is not in this tree.
        boolean mayWrite = nodes(tree)
                .map(node -> node.path("function").path("function_name").asString(""))
                .anyMatch(name -> name.matches("(?i)enable_.*|query|json_execute_.*|.*_external_resource.*"));
        if (tree.path("statements").size() != 1
                || mayWrite
                || nodes(tree).anyMatch(node -> node.path("type").asString("").endsWith("_QUERY_NODE"))) {
            throw Failure.usage("query takes one SELECT, and writes nothing; a PIVOT must list its values with IN."
                    + " To save rows, redirect the output of --format csv");
        }
        return new UserQuery(duck, tree);
    }

    /** Whether the query names the table, or asks which tables there are. */
    boolean needs(String table) {
        return nodes(tree)
                .anyMatch(node -> node.path("type").asString("").equals("SHOW_REF") || isReference(node, table));
    }

    boolean mentionsColumn(String column) {
        return tree.findValues("column_names").stream()
                .anyMatch(names -> names.path(names.size() - 1).asString("").equalsIgnoreCase(column));
    }

    /** The days of a table that the query could read. A day is left out only if a WHERE clause is sure to drop it. */
    SortedSet<LocalDate> days(String table, String dayColumn, Set<LocalDate> all) {
        IdentityHashMap<JsonNode, JsonNode> filters = new IdentityHashMap<>();
        nodes(tree)
                .filter(node -> node.hasNonNull("where_clause") && !node.hasNonNull("sample"))
                .forEach(select -> filtered(select.path("from_table"))
                        .forEach(reference -> filters.put(reference, select.path("where_clause"))));
        SortedSet<LocalDate> days = new TreeSet<>();
        for (JsonNode reference :
                nodes(tree).filter(node -> isReference(node, table)).toList()) {
            String alias = reference.path("alias").asString("");
            String name = alias.isEmpty() ? table : alias;
            Set<LocalDate> kept = new HashSet<>(all);
            Stream.ofNullable(filters.get(reference))
                    .flatMap(UserQuery::terms)
                    .filter(term -> nodes(term).allMatch(node -> readsOnly(node, name, dayColumn)))
                    .forEach(term -> kept.retainAll(passing(term, name, dayColumn, all)));
            days.addAll(kept);
        }
        return days;
    }

    private Set<LocalDate> passing(JsonNode condition, String table, String dayColumn, Set<LocalDate> days) {
        JsonNode probe = tree(
                duck,
                "SELECT " + dayColumn + " FROM (SELECT unnest(" + Sql.text(days.toString()) + "::DATE[]) AS "
                        + dayColumn + ") " + Sql.name(table));
        ((ObjectNode) probe.at("/statements/0/node")).set("where_clause", condition);
        try {
            return Set.copyOf(duck.list(
                    "FROM json_execute_serialized_sql(" + Sql.text(Json.text(probe)) + ")",
                    row -> row.getObject(1, LocalDate.class)));
        } catch (SqlFailure leftForTheQueryToReport) {
            return days;
        }
    }

    /** The tables of a FROM clause whose rows reach its WHERE clause as they are, and never as an outer join's nulls. */
    private static Stream<JsonNode> filtered(JsonNode from) {
        if (from.hasNonNull("sample") || !from.path("column_name_alias").isEmpty()) {
            return Stream.empty();
        }
        if (!from.path("type").asString("").equals("JOIN")) {
            return Stream.of(from);
        }
        String type = from.path("join_type").asString("");
        if (!from.path("ref_type").asString("").matches("REGULAR|CROSS|NATURAL") || !type.matches("INNER|LEFT")) {
            return Stream.empty();
        }
        return Stream.concat(
                filtered(from.path("left")), type.equals("INNER") ? filtered(from.path("right")) : Stream.empty());
    }

    private static Stream<JsonNode> terms(JsonNode condition) {
        return condition.path("type").asString("").equals("CONJUNCTION_AND")
                ? condition.path("children").valueStream().flatMap(UserQuery::terms)
                : Stream.of(condition);
    }

    private static boolean readsOnly(JsonNode node, String table, String column) {
        String kind = node.path("class").asString("");
        if (kind.equals("COLUMN_REF")) {
            String name = node.path("column_names")
                    .valueStream()
                    .map(part -> part.asString(""))
                    .collect(joining("."));
            return name.equalsIgnoreCase(column) || name.equalsIgnoreCase(table + "." + column);
        }
        return kind.isEmpty()
                || PLAIN_EXPRESSIONS.contains(kind)
                || (kind.equals("FUNCTION")
                        && STEADY.matcher(node.path("function_name").asString(""))
                                .matches());
    }

    private static boolean isReference(JsonNode node, String table) {
        return node.path("type").asString("").equals("BASE_TABLE")
                && node.path("table_name").asString("").equalsIgnoreCase(table);
    }

    private static Stream<JsonNode> nodes(JsonNode root) {
        List<JsonNode> nodes = new ArrayList<>(List.of(root));
        for (int next = 0; next < nodes.size(); next++) {
            nodes.get(next).forEach(nodes::add);
        }
        return nodes.stream();
    }

    private static JsonNode tree(Duck duck, String sql) {
        return duck.parse(sql).orElseThrow(() -> Failure.usage("the query nests too deeply"));
    }
}
