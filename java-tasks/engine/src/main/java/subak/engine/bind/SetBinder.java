package subak.engine.bind;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import subak.core.lake.Definition;
import subak.core.project.Aggregation;
import subak.core.project.DataType;
import subak.core.project.Expression;
import subak.core.project.Feature;
import subak.core.project.FeatureSet;
import subak.core.project.Place;
import subak.core.project.Source;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;

/** Binds a feature set's expressions. */
public final class SetBinder {
    private final Duck duck;
    private final FeatureSet set;
    private final Scope events;
    private final Map<String, DataType> operands = new HashMap<>();
    private final Map<String, String> typesBySql = new HashMap<>();
    private final Set<String> goodFilters = new HashSet<>();
    private final List<Definition.Output> columns = new ArrayList<>();

    private SetBinder(Duck duck, FeatureSet set) {
        this.duck = duck;
        this.set = set;
        this.events = new Scope(
                duck, LakeTables.eventColumns(set.inputs(), set.source().key()));
    }

    public static BoundSet bind(Duck duck, FeatureSet set) {
        return new SetBinder(duck, set).bind();
    }

    private BoundSet bind() {
        events.requireCondition(set.where());
        if (set.sql() == null) {
            set.entity()
                    .forEach(name -> columns.add(new Definition.Output(
                            name, requireNonNull(events.columns().get(name)), false)));
            set.features().forEach(this::bindFeature);
        } else {
            bindQuery(set.sql());
        }
        boolean looksAcrossRows = false;
        for (Map.Entry<String, Expression> derived : set.derived().entrySet()) {
            looksAcrossRows |= bindDerived(derived.getKey(), derived.getValue());
        }
        return new BoundSet(
                set,
                operands,
                columns,
                looksAcrossRows,
                expressions(set).anyMatch(each -> Repeatable.hasSubquery(duck, each)));
    }

    /** All but a {@code sql} set's query. */
    static Stream<Expression> expressions(FeatureSet set) {
        Set<String> seen = new HashSet<>();
        return Stream.of(
                        Stream.of(set.where()),
                        set.derived().values().stream(),
                        set.features().stream().flatMap(feature -> Stream.of(feature.of(), feature.where())))
                .flatMap(some -> some)
                .filter(Objects::nonNull)
                .filter(expression -> seen.add(expression.sql()));
    }

    private void bindFeature(Feature feature) {
        String filter = SetSql.filter(feature);
        if (filter != null && goodFilters.add(filter)) {
            events.requireCondition(feature.where());
            feature.by()
                    .forEach((column, value) -> events.evaluate(
                            "CAST(" + Sql.text(value) + " AS "
                                    + events.columns().get(column) + ")",
                            feature.place()));
        }
        DataType operand = DataType.BOOLEAN;
        Expression of = feature.of();
        if (of != null) {
            String type = typesBySql.computeIfAbsent(of.sql(), sql -> events.typeOf(of));
            operand = switch (feature.aggregation().operand()) {
                case OPTIONAL -> DataType.BOOLEAN;
                case ANY -> operand(type, of);
                case NUMBER -> type.equals("BOOLEAN") ? DataType.INT : operand(type, of);
            };
            if (feature.aggregation().operand() == Aggregation.Operand.NUMBER && !operand.isNumber()) {
                throw of.place()
                        .error(feature.aggregation().name().toLowerCase(Locale.ROOT) + " needs a number, but "
                                + of.sql() + " is " + operand);
            }
        }
        operands.put(feature.name(), operand);
        columns.add(new Definition.Output(
                feature.name(),
                feature.aggregation().resultType(operand),
                feature.aggregation().isZeroWhenEmpty()));
    }

    /** The narrowest of Subak's types that holds every value of DuckDB's. */
    private static DataType operand(String type, Expression of) {
        return switch (type.replaceFirst("(?s)\\(.*\\)$", "")) {
            case "VARCHAR", "UUID", "ENUM", "JSON" -> DataType.STRING;
            case "BOOLEAN" -> DataType.BOOLEAN;
            case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> DataType.INT;
            case "BIGINT", "UINTEGER" -> DataType.BIGINT;
            case "UBIGINT", "HUGEINT", "UHUGEINT" -> DataType.decimal(DataType.WIDEST_DECIMAL, 0);
            case "FLOAT", "DOUBLE" -> DataType.DOUBLE;
            case "DECIMAL" -> DataType.parse(type);
            case "DATE" -> DataType.DATE;
            case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> DataType.TIMESTAMP;
            default ->
                throw of.place()
                        .error(of.sql() + " is " + type
                                + ", which cannot be aggregated; make it a number, text, a date or a timestamp");
        };
    }

    private void bindQuery(Expression sql) {
        Map<String, String> found = new LinkedHashMap<>();
        events.describe("SELECT * FROM " + SetSql.query(sql, events.table(), LocalDate.EPOCH), sql.place())
                .forEach(column -> found.put(column.getKey(), column.getValue()));
        for (String name : set.entity()) {
            new Scope(duck, found).requireColumn(name, sql.place());
            addComputed(name, requireNonNull(found.remove(name)), sql.place());
        }
        found.forEach((name, type) -> addComputed(name, type, sql.place()));
    }

    private boolean bindDerived(String name, Expression expression) {
        Map<String, String> earlier = new BoundSet(set, operands, columns, false, false).types();
        earlier.put(FeatureSet.DAY_COLUMN, "DATE");
        Scope row = new Scope(duck, earlier);
        boolean windowed = expression.mentions("over") && Repeatable.hasWindowFunction(duck, expression);
        if (windowed && set.shardCount() > 1) {
            throw expression
                    .place()
                    .error(name + " has a window function, which needs all entities at once, but " + set.name()
                            + " is sharded");
        }
        // Beside the other columns, an aggregate with no OVER is an error.
        String type = windowed
                ? row.describe("SELECT " + expression.enclosed() + ", * FROM " + row.table(), expression.place())
                        .get(0)
                        .getValue()
                : row.typeOf(expression);
        addComputed(name, type, expression.place());
        return windowed;
    }

    private void addComputed(String name, String type, Place place) {
        if (name.equalsIgnoreCase(FeatureSet.DAY_COLUMN)
                || columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
            throw place.error("two columns of " + set.name() + " are called '" + name + "'");
        }
        if (name.equalsIgnoreCase(Source.FILE_INDEX)) {
            throw place.error("DuckDB keeps the name " + name + " for itself; give that column another");
        }
        // Parquet has no 128-bit integer, and DuckDB would round one to a double.
        columns.add(new Definition.Output(
                name, type.replaceAll("\\bU?HUGEINT\\b", "BIGINT").replace("\"NULL\"", "INTEGER"), false));
    }
}
