package subak.cli.report;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import subak.cli.table.Values;
import subak.core.lake.Definition;
import subak.core.lake.Snapshot;
import subak.engine.Sql;

/** How often and how far each feature moves between a snapshot's first version and its current one. */
record Revisions(Sample sample) {
    private static final int MOST_DAYS = 20;

    /** Revised values are rare, so a sample that suits a distribution would miss them. */
    private static final int DENSER = 8;

    /** Of each feature: the values that differ, and the count, the mean and the greatest of the differences. */
    private static final int MEASURES = 4;

    Panel panel(String title) {
        List<LocalDate> restated = sample.snapshots().entrySet().stream()
                .filter(day -> !first(day.getValue()).equals(day.getValue().current()))
                .map(Map.Entry::getKey)
                .toList();
        if (restated.isEmpty()) {
            return Panel.note(title, "No value has been revised under the present definition.");
        }
        List<LocalDate> days = sample.days(restated, MOST_DAYS);
        long thinning = (sample.thinning() + DENSER - 1) / DENSER;
        List<double[]> measured = sample.measure(days, snapshot -> query(snapshot, thinning));

        Grid table = Grid.of(
                Grid.text("Feature"),
                Grid.text("Values revised"),
                Grid.number("Mean change"),
                Grid.number("Largest change"));
        double rows = sum(measured, day -> day[0]);
        List<Definition.Output> features = sample.definition().features();
        for (int index = 0; index < features.size(); index++) {
            int at = 1 + index * MEASURES;
            double differences = sum(measured, day -> day[at + 1]);
            table.add(
                    Grid.text(features.get(index).name()),
                    Grid.share(sum(measured, day -> day[at]), rows),
                    Grid.number(Figures.number(sum(measured, day -> day[at + 1] * day[at + 2]) / differences)),
                    Grid.number(Figures.number(
                            values(measured, day -> day[at + 3]).max().orElse(Double.NaN))));
        }
        return Panel.table(
                title,
                Figures.percent(restated.size(), sample.snapshots().size())
                        + " of snapshots were restated. This compares the first version with the current one, over "
                        + Sample.words(days.size(), restated.size(), "restated snapshot", thinning) + ".",
                table);
    }

    private String query(Snapshot snapshot, long thinning) {
        StringJoiner measures = new StringJoiner(", ", "SELECT count(*), ", "");
        for (Definition.Output feature : sample.definition().features()) {
            String name = Sql.name(feature.name());
            String difference = Values.isNumber(feature.type())
                    ? "nullif(abs(b." + name + "::DOUBLE - a." + name + "::DOUBLE), 0)"
                    : "NULL::DOUBLE";
            measures.add("count_if(a." + name + " IS DISTINCT FROM b." + name + ")");
            Stream.of("count", "avg", "max").forEach(function -> measures.add(function + "(" + difference + ")"));
        }
        return measures + " FROM " + sample.table(first(snapshot), thinning) + " a FULL JOIN "
                + sample.table(snapshot.current(), thinning) + " b USING ("
                + Sql.names(sample.definition().entity()) + ")";
    }

    /** A version under another definition holds other features, which is no revision. */
    private static Snapshot.Version first(Snapshot snapshot) {
        return snapshot.versions().stream()
                .filter(version ->
                        version.definition().equals(snapshot.current().definition()))
                .findFirst()
                .orElseThrow();
    }

    private static double sum(List<double[]> days, ToDoubleFunction<double[]> measure) {
        return values(days, measure).sum();
    }

    private static DoubleStream values(List<double[]> days, ToDoubleFunction<double[]> measure) {
        return days.stream().mapToDouble(measure).filter(value -> !Double.isNaN(value));
    }
}
