package subak.cli.report;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import subak.cli.table.Values;
import subak.core.lake.Definition;
import subak.core.lake.Snapshot;
import subak.engine.Sql;

/** How often and how far each feature moves between a snapshot's first version and its current one. */
record Revisions(Sample sample) {
    private static final int MOST_DAYS = 20;

    /** Revised values are rare, so a sample that suits a distribution would miss them. */
    private static final int DENSER = 8;

    /** Of one feature. Only numbers that are present in both versions have a difference. */
    private record Tally(long values, long revised, long differences, double sum, double largest) {
        static final Tally NONE = new Tally(0, 0, 0, 0, 0);

        Tally plus(Tally other) {
            return new Tally(
                    values + other.values,
                    revised + other.revised,
                    differences + other.differences,
                    sum + other.sum,
                    Math.max(largest, other.largest));
        }
    }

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
        List<Map<Integer, Tally>> measured = sample.measure(
                days,
                snapshot -> query(snapshot, thinning),
                row -> new Tally(row.getLong(2), row.getLong(3), row.getLong(4), row.getDouble(5), row.getDouble(6)));

        Grid table = Grid.of(
                Grid.text("Feature"),
                Grid.text("Values revised"),
                Grid.number("Mean change"),
                Grid.number("Largest change"));
        List<Definition.Output> features = sample.definition().features();
        for (int place = 0; place < features.size(); place++) {
            Tally all = Tally.NONE;
            for (Map<Integer, Tally> day : measured) {
                all = all.plus(day.getOrDefault(place, Tally.NONE));
            }
            table.add(
                    Grid.text(features.get(place).name()),
                    Grid.share(all.revised(), all.values()),
                    Grid.number(all.differences() == 0 ? "" : Figures.number(all.sum() / all.differences())),
                    Grid.number(all.differences() == 0 ? "" : Figures.number(all.largest())));
        }
        return Panel.table(
                title,
                Figures.percent(restated.size(), sample.snapshots().size())
                        + " of snapshots were restated. This compares the first version with the current one, over "
                        + Sample.words(days.size(), restated.size(), "restated snapshot", thinning) + ".",
                table);
    }

    private String query(Snapshot snapshot, long thinning) {
        List<Definition.Output> features = sample.definition().features();
        return """
                SELECT place, count(*), count_if(revised), count_if(difference > 0), sum(difference), max(difference)
                FROM (SELECT unnest(range(%s)) AS place, %s::BOOLEAN AS revised, abs(%s::DOUBLE) AS difference
                    FROM %s a FULL JOIN %s b USING (%s))
                GROUP BY place""".formatted(
                        features.size(),
                        Sample.unnest(features.stream()
                                .map(feature -> Sql.name(feature.name()))
                                .map(name -> "a." + name + " IS DISTINCT FROM b." + name)),
                        Sample.unnest(features.stream().map(Revisions::difference)),
                        sample.table(first(snapshot), thinning),
                        sample.table(snapshot.current(), thinning),
                        Sql.names(sample.definition().entity()));
    }

    private static String difference(Definition.Output feature) {
        String name = Sql.name(feature.name());
        return Values.isNumber(feature.type()) ? "b." + name + "::DOUBLE - a." + name + "::DOUBLE" : "NULL";
    }

    /** A version under another definition holds other features, which is no revision. */
    private static Snapshot.Version first(Snapshot snapshot) {
        return snapshot.versions().stream()
                .filter(version ->
                        version.definition().equals(snapshot.current().definition()))
                .findFirst()
                .orElseThrow();
    }
}
