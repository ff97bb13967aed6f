package subak.cli.report;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * One feature's distribution over days: a band from the 10th to the 90th percentile, and the median's line.
 *
 * @param band the points of an SVG polygon
 * @param line the points of an SVG polyline
 */
record Trend(String name, String band, String line, String top, String bottom, String newest, Grid values) {
    /** The percentiles are NaN on a day with only nulls. */
    record Day(LocalDate day, double low, double median, double high, long nulls, long rows) {}

    static Trend of(String name, List<Day> days) {
        Grid values = Grid.of(
                Grid.text("Day"), Grid.number("10th"), Grid.number("Median"), Grid.number("90th"), Grid.number("Null"));
        for (Day day : days) {
            values.add(
                    Grid.text(day.day()),
                    Grid.number(Figures.number(day.low())),
                    Grid.number(Figures.number(day.median())),
                    Grid.number(Figures.number(day.high())),
                    Grid.number(Figures.percent(day.nulls(), day.rows())));
        }
        Collections.reverse(values.lines());
        List<Day> drawn = days.stream()
                .filter(day -> Double.isFinite(day.high() - day.low()))
                .toList();
        if (drawn.isEmpty()) {
            return new Trend(name, "", "", "", "", "only nulls", values);
        }
        Scale scale = new Scale(
                days.get(0).day().toEpochDay(),
                days.get(days.size() - 1).day().toEpochDay(),
                drawn.stream().mapToDouble(Day::low).min().orElseThrow(),
                drawn.stream().mapToDouble(Day::high).max().orElseThrow());
        List<String> lows = scale.points(drawn, Day::low);
        Collections.reverse(lows);
        return new Trend(
                name,
                String.join(" ", scale.points(drawn, Day::high)) + " " + String.join(" ", lows),
                String.join(" ", scale.points(drawn, Day::median)),
                Figures.number(scale.top()),
                Figures.number(scale.bottom()),
                "median " + Figures.number(drawn.get(drawn.size() - 1).median()),
                values);
    }

    private record Scale(long firstDay, long lastDay, double bottom, double top) {
        List<String> points(List<Day> days, Function<Day, Double> value) {
            List<String> points = new ArrayList<>();
            for (Day day : days) {
                String y = Figures.coordinate(top == bottom ? 50 : 100 * (top - value.apply(day)) / (top - bottom));
                if (days.size() == 1) {
                    points.addAll(List.of("0," + y, "100," + y));
                } else {
                    points.add(Figures.coordinate(100.0 * (day.day().toEpochDay() - firstDay) / (lastDay - firstDay))
                            + "," + y);
                }
            }
            return points;
        }
    }
}
