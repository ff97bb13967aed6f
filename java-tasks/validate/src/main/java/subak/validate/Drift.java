package subak.validate;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.RowChecks;
import subak.engine.Sql;

/** The population stability index of a column, over bins that the day before sets. */
final class Drift {
    private static final int COMMONEST_VALUES = 20;

    /** Stands in for the share of an empty bin, whose logarithm would be infinite. */
    private static final double LEAST_SHARE = 1e-4;

    private Drift() {}

    static Probe probe(Context context, Probe.Rule rule, double limit, SnapshotFiles before, SnapshotFiles candidate) {
        String name = rule.columns().get(0);
        String type = candidate.definition().types().get(name);
        if (type == null || !type.equals(before.definition().types().get(name))) {
            return new Probe.Skipped(rule, "the day before has no such column");
        }
        if (before.rows() == 0 || candidate.rows() == 0) {
            return new Probe.Skipped(rule, "one of the two days has no rows");
        }
        Duck duck = Duck.of(context);
        String column = Sql.name(name);
        String table = before.table(context.lake());
        List<String> bins = new ArrayList<>(
                RowChecks.isNumber(type) ? deciles(duck, table, column) : commonest(duck, table, column));
        bins.add(column + " IS NULL");
        List<String> counts = bins.stream()
                .map(bin -> "count(CASE WHEN " + bin + " THEN 1 END)")
                .toList();
        List<Double> expected = Inspection.numbers(duck, counts, table);
        return new Probe.OfWhole(rule, counts, actual -> {
            double index = index(shares(expected, before.rows()), shares(actual, candidate.rows()));
            return index <= limit
                    ? Optional.empty()
                    : Optional.of(String.format(
                            Locale.ROOT,
                            "the population stability index against the day before is %.3f, above %s",
                            index,
                            limit));
        });
    }

    private static List<String> deciles(Duck duck, String table, String column) {
        String value = column + "::DOUBLE";
        List<Double> edges = duck.list(
                "SELECT unnest(quantile_disc(" + value + ", [0, .1, .2, .3, .4, .5, .6, .7, .8, .9])) FROM " + table
                        + " WHERE isfinite(" + value + ")",
                row -> row.getDouble(1));
        if (edges.isEmpty()) {
            return List.of();
        }
        List<String> bins = new ArrayList<>();
        String above = "true";
        // Where the lowest tenth is all one value, a fall below it would otherwise go unseen.
        if (edges.get(0).equals(edges.get(1))) {
            bins.add(value + " < " + literal(edges.get(0)));
            above = value + " >= " + literal(edges.get(0));
        }
        for (double edge : edges.stream().skip(1).distinct().toList()) {
            bins.add(above + " AND " + value + " <= " + literal(edge));
            above = value + " > " + literal(edge);
        }
        return List.copyOf(bins);
    }

    private static List<String> commonest(Duck duck, String table, String column) {
        String value = column + "::VARCHAR";
        return duck.list(
                "SELECT " + value + " FROM " + table + " WHERE " + column
                        + " IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT " + COMMONEST_VALUES,
                row -> value + " = " + Sql.text(row.getString(1)));
    }

    private static String literal(double value) {
        return "'" + value + "'::DOUBLE";
    }

    /** Each bin's share, and last that of the rows in none of them. */
    private static double[] shares(List<Double> counts, long rows) {
        double rest = rows - counts.stream().mapToDouble(count -> count).sum();
        return Stream.concat(counts.stream(), Stream.of(rest))
                .mapToDouble(count -> Math.max(LEAST_SHARE, count / rows))
                .toArray();
    }

    private static double index(double[] expected, double[] actual) {
        return IntStream.range(0, expected.length)
                .mapToDouble(bin -> (actual[bin] - expected[bin]) * StrictMath.log(actual[bin] / expected[bin]))
                .sum();
    }
}
