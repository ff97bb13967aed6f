package subak.engine.bind;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Json;
import subak.core.lake.Layout;
import subak.core.project.Check;
import subak.core.project.Column;
import subak.core.project.Expression;
import subak.core.project.FeatureSet;
import subak.core.project.Place;
import subak.core.project.Project;
import subak.core.project.Schema;
import subak.core.project.Source;
import subak.core.store.Store;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.RowChecks;
import subak.engine.Sql;

/** Finds the faults in a project file that only SQL can show. */
public final class ProjectBinder {
    private final Duck duck;
    private final Project project;

    private ProjectBinder(Duck duck, Project project) {
        this.duck = duck;
        this.project = project;
    }

    /** Binds every expression before a task writes anything. A text that has passed is remembered, to spare starting DuckDB. */
    public static void requireBound(Context context) {
        Store store = context.lake().store();
        String memo = Layout.WORK + "/_bound.json";
        byte[] passed = Json.bytes(Digest.of(
                context.project().digest(), ProjectBinder.class.getPackage().getImplementationVersion()));
        try {
            if (store.read(memo).filter(found -> Arrays.equals(found, passed)).isEmpty()) {
                bind(context);
                context.lake().head();
                store.replace(memo, passed);
            }
        } catch (RuntimeException e) {
            context.notifier().couldNotStart(Failure.of(e));
            throw e;
        }
    }

    /** Binds every expression, and writes nothing. */
    public static void bind(Context context) {
        ProjectBinder binder = new ProjectBinder(Duck.of(context), context.project());
        context.project().lookups().values().forEach(lookup -> binder.bindSchema(lookup.schema()));
        context.project().sources().values().forEach(binder::bindSource);
        context.project().featureSets().values().forEach(binder::bindSet);
    }

    private void bindSource(Source source) {
        requireRepeatable(Stream.of(source.where(), source.deleted()));
        Scope row = bindSchema(source.schema());
        row.requireCondition(source.where());
        row.requireCondition(source.deleted());
    }

    private Scope bindSchema(Schema schema) {
        requireRepeatable(schema.columns().stream().map(Column::sql));
        Scope row = new Scope(duck, new LinkedHashMap<>(Map.of(Source.FILE_COLUMN, "VARCHAR")));
        for (Column column : schema.columns()) {
            if (column.sql() != null) {
                row.typeOf(new Expression(
                        "CAST(" + column.sql().enclosed() + " AS "
                                + column.type().sql() + ")",
                        column.sql().place()));
            }
            column.formats().stream()
                    .filter(format -> column.type().isTime()
                            && !Set.of("epoch_s", "epoch_ms").contains(format))
                    .forEach(format -> requirePattern(format, row, column.place()));
            row.columns().put(column.name(), column.type().sql());
        }
        bindChecks(schema.checks(), row);
        return row;
    }

    private static void requirePattern(String format, Scope row, Place place) {
        if (!format.contains("%")) {
            throw place.error("format is a pattern such as \"%d/%m/%Y\", epoch_s or epoch_ms; found '" + format + "'");
        }
        row.evaluate("try_strptime('', " + Sql.text(format) + ")", place);
    }

    private void bindSet(FeatureSet set) {
        if (set.sql() != null) {
            Repeatable.requireQuery(duck, set.sql());
        }
        SetBinder.expressions(set).forEach(expression -> Repeatable.requireExpression(duck, expression));
        Map<String, String> columns = SetBinder.bind(duck, set).types();
        columns.put(FeatureSet.DAY_COLUMN, "DATE");
        bindChecks(set.checks(), new Scope(duck, columns));
    }

    private void bindChecks(List<Check> checks, Scope row) {
        RowChecks sql = new RowChecks(
                project,
                row.columns(),
                lookup -> Sql.empty(Sql.types(lookup.schema().fields())));
        for (Check check : checks) {
            sql.columns(check).forEach(column -> row.requireColumn(column, check.place()));
            if (check.kind() == Check.Kind.SQL) {
                Expression condition = new Expression(check.arguments().get(0), check.place());
                Repeatable.requireExpression(duck, condition);
                row.requireCondition(condition);
            } else if (check.kind().scope() == Check.Scope.ROW) {
                // With all the columns in each query, a wide table would take time by the square of its width.
                Map<String, String> own = new LinkedHashMap<>();
                sql.columns(check)
                        .forEach(column ->
                                own.put(column, requireNonNull(row.columns().get(column))));
                new Scope(duck, own).evaluate(sql.fails(check), check.place());
            } else if (check.kind() == Check.Kind.MEAN
                    && !RowChecks.isNumber(requireNonNull(row.columns().get(check.column())))) {
                throw check.place()
                        .error("mean needs a number, but " + check.column() + " is "
                                + row.columns().get(check.column()));
            }
        }
    }

    private void requireRepeatable(Stream<@Nullable Expression> expressions) {
        Set<String> seen = new HashSet<>();
        expressions
                .filter(Objects::nonNull)
                .filter(expression -> seen.add(expression.sql()))
                .forEach(expression -> Repeatable.requireExpression(duck, expression));
    }
}
