package subak.cli.report;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import subak.cli.table.Values;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.engine.Sql;

/** The percentiles of each numeric feature, day by day. */
record Distributions(Sample sample) {
    private static final int MOST_DAYS = 40;

    Panel panel(String title) {
        Map<Boolean, List<String>> byKind = sample.definition().features().stream()
                .collect(Collectors.partitioningBy(
                        feature -> Values.isNumber(feature.type())
                                || feature.type().equals("BOOLEAN"),
                        Collectors.mapping(Definition.Output::name, Collectors.toList())));
        List<String> numbers = requireNonNull(byKind.get(true));
        List<String> others = requireNonNull(byKind.get(false));
        String leftOut = others.isEmpty() ? "" : " Not drawn, as they are not numbers: " + Words.some(others) + ".";
        if (numbers.isEmpty()) {
            return Panel.note(title, leftOut.strip());
        }
        List<LocalDate> days = sample.days(List.copyOf(sample.snapshots().keySet()), MOST_DAYS);
        long thinning = sample.thinning();
        String values = Sample.unnest(numbers.stream().map(name -> Sql.name(name) + "::DOUBLE"));
        List<Map<Integer, Trend.Spread>> measured = sample.measure(
                days,
                snapshot -> """
                        SELECT place, cuts[1], cuts[2], cuts[3], missing, total FROM (
                            SELECT place, coalesce(quantile_disc(value, [0.1, 0.5, 0.9]), ['nan'::DOUBLE, 'nan', 'nan']) AS cuts,
                                count(*) - count(value) AS missing, count(*) AS total
                            FROM (SELECT unnest(range(%s)) AS place, %s AS value FROM %s) GROUP BY place)""".formatted(numbers.size(), values, sample.table(snapshot.current(), thinning)),
                row -> new Trend.Spread(
                        row.getDouble(2), row.getDouble(3), row.getDouble(4), row.getLong(5), row.getLong(6)));

        List<Trend> trends = new ArrayList<>();
        for (int place = 0; place < numbers.size(); place++) {
            NavigableMap<LocalDate, Trend.Spread> spreads = new TreeMap<>();
            for (int day = 0; day < days.size(); day++) {
                spreads.put(days.get(day), measured.get(day).getOrDefault(place, Trend.Spread.NONE));
            }
            trends.add(Trend.of(numbers.get(place), spreads));
        }
        String note = "The median, in a band from the 10th to the 90th percentile, from " + days.get(0) + " to "
                + days.get(days.size() - 1) + ", over "
                + Sample.words(days.size(), sample.snapshots().size(), "snapshot", thinning) + "." + leftOut;
        return new Panel(title, note, null, null, null, trends);
    }
}
