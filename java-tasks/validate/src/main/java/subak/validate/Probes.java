package subak.validate;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.ParquetColumn;
import subak.core.lake.Waiver;
import subak.core.project.Allowance;
import subak.core.project.Check;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.LakeTables;
import subak.engine.RowChecks;
import subak.engine.Sql;

/** Turns a set's checks, and the built-in ones, into probes of one candidate. Those that its footers prove are left out. */
record Probes(
        Context context,
        FeatureSet set,
        Manifest head,
        SnapshotFiles candidate,
        Statistics statistics,
        @Nullable SnapshotFiles dayBefore) {

    List<Probe> all() {
        List<Probe> probes = new ArrayList<>();
        for (ParquetColumn column : statistics.perhapsNotFinite()) {
            probes.add(new Probe.OfRows(
                    Probe.Rule.builtIn(Waiver.FINITE, List.of(column.name())), NotFinite.condition(column)));
        }
        if (set.sql() != null && candidate.rows() > 1) {
            probes.add(new Probe.OfRows(
                    Probe.Rule.builtIn(Waiver.ONE_ROW_PER_ENTITY, set.entity()),
                    "count(*) OVER (PARTITION BY " + Sql.names(set.entity()) + ") > 1"));
        }
        Map<String, String> types = candidate.definition().types();
        types.put(FeatureSet.DAY_COLUMN, "DATE");
        RowChecks rows = new RowChecks(
                context.project(), types, lookup -> new LakeTables(context.lake(), head).lookup(lookup.name()));
        for (Check check : set.checks()) {
            Probe.Rule rule = new Probe.Rule(check.name(), rows.columns(check), check.warn(), check.tolerance(), true);
            if (check.kind().scope() != Check.Scope.ROW) {
                probes.add(ofWhole(check, rule));
            } else if (candidate.rows() > 0 && !statistics.prove(check, types.getOrDefault(check.column(), ""))) {
                probes.add(new Probe.OfRows(rule, rows.fails(check)));
            }
        }
        return probes;
    }

    private Probe ofWhole(Check check, Probe.Rule rule) {
        long rows = candidate.rows();
        return switch (check.kind()) {
            case NOT_EMPTY -> settled(rule, rows == 0 ? Optional.of("it has no rows") : Optional.empty());
            case ROW_COUNT -> settled(rule, outside(check, (double) rows, "it has " + Words.count(rows, "row")));
            case MEAN ->
                new Probe.OfWhole(
                        rule,
                        List.of("avg(" + Sql.names(rule.columns()) + ")"),
                        values -> Optional.ofNullable(values.get(0))
                                .flatMap(mean -> outside(check, mean, "the mean is " + mean)));
            default ->
                dayBefore == null
                        ? new Probe.Skipped(rule, "the day before has no snapshot")
                        : againstDayBefore(check, rule, dayBefore);
        };
    }

    private Probe againstDayBefore(Check check, Probe.Rule rule, SnapshotFiles before) {
        String limit = check.arguments().get(0);
        if (check.kind() == Check.Kind.DRIFT) {
            return Drift.probe(context, rule, Double.parseDouble(limit), before, candidate);
        }
        boolean within = new Allowance(new BigDecimal(limit), true)
                .allows(Math.abs(candidate.rows() - before.rows()), before.rows());
        return settled(
                rule,
                within
                        ? Optional.empty()
                        : Optional.of("it has " + Words.count(candidate.rows(), "row") + " and the day before has "
                                + Words.number(before.rows()) + ", a change of more than " + limit + "%"));
    }

    private static Probe settled(Probe.Rule rule, Optional<String> fault) {
        return new Probe.OfWhole(rule, List.of(), values -> fault);
    }

    private static Optional<String> outside(Check check, double value, String found) {
        List<String> bounds = check.arguments();
        return value >= Double.parseDouble(bounds.get(0)) && value <= Double.parseDouble(bounds.get(1))
                ? Optional.empty()
                : Optional.of(found + ", outside " + bounds);
    }
}
