package subak.cli.report;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.cli.monitor.Level;
import subak.cli.monitor.SourceHealth;
import subak.cli.rejects.Rejects;
import subak.core.Words;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Delivery;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;

/** How much a source brings, how late, and what it loses. */
record SourceSection(Context context, Manifest manifest, SourceHealth health) {
    private static final int MOST_BARS = 120;
    private static final int MOST_DAYS = 3660;
    private static final int MOST_DELIVERIES = 100;
    private static final long MOST_ROWS_READ = 20_000_000;
    private static final int MOST_REJECTS = 50;

    /** By the fewest days that each holds. */
    private static final NavigableMap<Long, String> LATENESS = new TreeMap<>(Map.of(
            Long.MIN_VALUE,
            "the same day",
            1L,
            "the next day",
            2L,
            "after 2 days",
            3L,
            "after 3 to 7 days",
            8L,
            "after 8 to 30 days",
            31L,
            "later"));

    Section make() {
        return new Section(
                "Source",
                health.name(),
                List.of(
                        new Section.Figure("newest event", health.age(), health.freshness()),
                        Section.Figure.count("rows", health.rows()),
                        Section.Figure.count("deliveries", health.deliveries()),
                        Section.Figure.count("waiting", health.inInbox() + (long) health.unmerged()),
                        Section.Figure.faults("rows set aside", health.rejectedRows(), Level.WARN)),
                List.of(
                        rowsPerDay("Rows per day"),
                        Panel.orFailure("How late events arrive", this::lateness),
                        Panel.orFailure("Rejected rows", this::rejects)));
    }

    private Panel rowsPerDay(String title) {
        NavigableMap<LocalDate, Partition> all = manifest.rows(Table.PARTITIONS, health.name());
        if (all.isEmpty()) {
            return Panel.note(title, "No events yet.");
        }
        NavigableMap<LocalDate, Partition> days = all.tailMap(all.lastKey().minusDays(MOST_DAYS), false);
        long step = ChronoUnit.DAYS.between(days.firstKey(), days.lastKey()) / MOST_BARS + 1;
        List<Bars.Value> values = new ArrayList<>();
        Grid table = Grid.of(Grid.text(step == 1 ? "Day" : "From"), Grid.number("Rows a day"));
        for (LocalDate last = days.lastKey(); !last.isBefore(days.firstKey()); last = last.minusDays(step)) {
            LocalDate first = Collections.max(List.of(last.minusDays(step - 1), days.firstKey()));
            double mean = days.subMap(first, true, last, true).values().stream()
                            .mapToDouble(day -> (double) DataFile.rows(day.files()))
                            .sum()
                    / (double) (ChronoUnit.DAYS.between(first, last) + 1);
            values.add(0, new Bars.Value(first.toString(), mean, Figures.number(mean), Level.OK));
            table.add(Grid.text(first), Grid.number(Figures.number(mean)));
        }
        String note = (step == 1 ? "By the day of the event." : "Each bar is the mean of " + step + " days.")
                + (days.size() < all.size() ? " Only the last ten years are shown." : "");
        return Panel.chart(title, note, Bars.of(values), table);
    }

    private Panel lateness(String title) {
        NavigableMap<Integer, Delivery> deliveries = manifest.rows(Table.DELIVERIES, health.name());
        if (deliveries.isEmpty()) {
            return Panel.note(title, "No deliveries yet.");
        }
        // The first extract brings history, which says nothing of how the feed behaves.
        long firstExtract = deliveries.firstEntry().getValue().manifest();
        boolean onlyHistory = deliveries.lastEntry().getValue().manifest() == firstExtract;
        List<DataFile> files = new ArrayList<>();
        List<String> takenOn = new ArrayList<>();
        for (Delivery delivery : deliveries.descendingMap().values()) {
            if (files.size() == MOST_DELIVERIES
                    || DataFile.rows(files) > MOST_ROWS_READ
                    || (!onlyHistory && delivery.manifest() == firstExtract)) {
                break;
            }
            manifest.row(Table.BATCHES, health.name(), delivery.number()).ifPresent(batch -> {
                files.add(batch.file());
                takenOn.add(Sql.date(LocalDate.ofInstant(
                        delivery.takenAt(), context.project().zone())));
            });
        }
        Map<Long, Long> rows = new HashMap<>();
        Duck.of(context)
                .list(
                        "SELECT " + Sql.byFile(takenOn, "DATE") + " - " + Batch.DAY + ", count(*) FROM "
                                + Sql.parquet(context.lake().local(files)) + " WHERE NOT " + Batch.REMOVES
                                + " GROUP BY 1",
                        row -> Map.entry(row.getLong(1), row.getLong(2)))
                .forEach(late -> rows.merge(LATENESS.floorKey(late.getKey()), late.getValue(), Long::sum));
        long total = rows.values().stream().mapToLong(Long::longValue).sum();
        Grid table = Grid.of(Grid.text("Taken"), Grid.number("Rows"), Grid.text("Share"));
        LATENESS.forEach((from, label) -> table.add(
                Grid.text(label),
                Grid.count(rows.getOrDefault(from, 0L)),
                Grid.share(rows.getOrDefault(from, 0L), total)));
        return Panel.table(
                title,
                "From an event's day to the day that it was taken, over the last "
                        + Words.count(files.size(), "delivery")
                        + (onlyHistory ? ". So far there is only the first load." : ". The first load is left out."),
                table);
    }

    private Panel rejects(String title) {
        Optional<String> failures = new Rejects(context, manifest, health.name()).newestFirst();
        if (failures.isEmpty()) {
            return Panel.note(title, "None.");
        }
        Duck duck = Duck.of(context);
        Grid table = Grid.of(Grid.text("File and line"), Grid.text("Check"), Grid.text("Value"));
        table.lines()
                .addAll(duck.list(
                        failures.get() + " LIMIT " + MOST_REJECTS,
                        row -> List.of(
                                Grid.prose(present(":", row.getString("file"), row.getString("line"))),
                                Grid.prose(present(" of ", row.getString("check"), row.getString("column"))),
                                Grid.prose(row.getString("value")))));
        long count = duck.number("SELECT count(*) FROM (" + failures.get() + ")");
        return Panel.table(
                title,
                Words.count(count, "failure")
                        + (count > MOST_REJECTS
                                ? "; these are the newest " + MOST_REJECTS + ", and subak rejects " + health.name()
                                        + " lists all."
                                : ", newest first."),
                table);
    }

    private static String present(String between, @Nullable String... parts) {
        return Stream.of(parts).filter(part -> part != null && !part.isEmpty()).collect(joining(between));
    }
}
