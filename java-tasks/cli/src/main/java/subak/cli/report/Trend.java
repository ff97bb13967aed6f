package subak.cli.report;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * One feature's distribution over days: a band from the 10th to the 90th percentile, and the median's line.
 *
 * @param band the points of an SVG polygon
 * @param line the points of an SVG polyline
 */
record Trend(String name, String band, String line, String top, String bottom, String newest, Grid values) {
    /** One day's values. The percentiles are NaN if all are null. */
    record Spread(double low, double median, double high, long nulls, long rows) {
        static final Spread NONE = new Spread(Double.NaN, Double.NaN, Double.NaN, 0, 0);
    }

    static Trend of(String name, NavigableMap<LocalDate, Spread> days) {
        Grid values = Grid.of(
                Grid.text("Day"), Grid.number("10th"), Grid.number("Median"), Grid.number("90th"), Grid.number("Null"));
        days.descendingMap()
                .forEach((day, spread) -> values.add(
                        Grid.text(day),
                        Grid.number(Figures.number(spread.low())),
                        Grid.number(Figures.number(spread.median())),
                        Grid.number(Figures.number(spread.high())),
                        Grid.number(Figures.percent(spread.nulls(), spread.rows()))));
        NavigableMap<LocalDate, Spread> drawn = new TreeMap<>(days);
        drawn.values().removeIf(spread -> !Double.isFinite(spread.high() - spread.low()));
        if (drawn.isEmpty()) {
            return new Trend(name, "", "", "", "", "only nulls", values);
        }
        Scale scale = new Scale(
                days.firstKey().toEpochDay(),
                days.lastKey().toEpochDay(),
                drawn.values().stream().mapToDouble(Spread::low).min().orElseThrow(),
                drawn.values().stream().mapToDouble(Spread::high).max().orElseThrow());
        List<String> lows = scale.points(drawn, Spread::low);
        Collections.reverse(lows);
        return new Trend(
                name,
                String.join(" ", scale.points(drawn, Spread::high)) + " " + String.join(" ", lows),
                String.join(" ", scale.points(drawn, Spread::median)),
                Figures.number(scale.top()),
                Figures.number(scale.bottom()),
                "median " + Figures.number(drawn.lastEntry().getValue().median()),
                values);
    }

    private record Scale(long firstDay, long lastDay, double bottom, double top) {
        List<String> points(Map<LocalDate, Spread> days, ToDoubleFunction<Spread> value) {
            List<String> points = new ArrayList<>();
            days.forEach((day, spread) -> {
                String y = Figures.coordinate(
                        top == bottom ? 50 : 100 * ((top - value.applyAsDouble(spread)) / (top - bottom)));
                if (days.size() == 1) {
                    points.addAll(List.of("0," + y, "100," + y));
                } else {
                    points.add(
                            Figures.coordinate(100.0 * (day.toEpochDay() - firstDay) / (lastDay - firstDay)) + "," + y);
                }
            });
            return points;
        }
    }
}
