package subak.cli.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import subak.cli.monitor.Level;

/** A bar chart from zero to {@code top}, with labels for its two ends. */
record Bars(List<Bar> bars, String top, String left, String right) {
    private static final int LEAST_SLOTS = 12;
    private static final double FILLED = 0.8;

    record Value(String label, double size, String text, Level level) {}

    record Bar(String x, String y, String width, String height, Value value) {}

    static Bars of(List<Value> values) {
        Value highest = Collections.max(values, Comparator.comparingDouble(Value::size));
        double slot = 100.0 / values.size();
        double width = FILLED * Math.min(slot, 100.0 / LEAST_SLOTS);
        List<Bar> bars = new ArrayList<>();
        for (Value value : values) {
            double height = value.size() == 0 ? 0 : Math.max(1, 100 * value.size() / highest.size());
            bars.add(new Bar(
                    Figures.coordinate(slot * (bars.size() + 0.5) - width / 2),
                    Figures.coordinate(100 - height),
                    Figures.coordinate(width),
                    Figures.coordinate(height),
                    value));
        }
        return new Bars(
                bars,
                highest.text(),
                values.get(0).label(),
                values.get(values.size() - 1).label());
    }
}
