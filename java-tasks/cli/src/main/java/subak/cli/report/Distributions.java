package subak.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import subak.cli.table.Values;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.engine.Sql;

/** The percentiles of each numeric feature, day by day. */
record Distributions(Sample sample) {
    private static final int MOST_DAYS = 40;

    /** Of each feature: three percentiles, and the nulls. */
    private static final int MEASURES = 4;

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
        String measures = numbers.stream()
                .map(Sql::name)
                .map(name -> Stream.of(1, 2, 3)
                                .map(place -> "quantile_disc(" + name + "::DOUBLE, [0.1, 0.5, 0.9])[" + place + "], ")
                                .collect(joining())
                        + "count(*) - count(" + name + ")")
                .collect(joining(", "));
        List<double[]> measured = sample.measure(
                days,
                snapshot -> "SELECT count(*), " + measures + " FROM " + sample.table(snapshot.current(), thinning));

        List<Trend> trends = new ArrayList<>();
        for (String name : numbers) {
            int at = 1 + trends.size() * MEASURES;
            List<Trend.Day> points = new ArrayList<>();
            for (double[] day : measured) {
                points.add(new Trend.Day(
                        days.get(points.size()), day[at], day[at + 1], day[at + 2], (long) day[at + 3], (long) day[0]));
            }
            trends.add(Trend.of(name, points));
        }
        String note = "The median, in a band from the 10th to the 90th percentile, from " + days.get(0) + " to "
                + days.get(days.size() - 1) + ", over "
                + Sample.words(days.size(), sample.snapshots().size(), "snapshot", thinning) + "." + leftOut;
        return new Panel(title, note, null, null, null, trends);
    }
}
