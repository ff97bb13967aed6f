package subak.cli.report;

import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import subak.cli.monitor.SetHealth;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Snapshot;

/** A feature set's days by month, newest first. Those of over a year ago are folded away. */
record SnapshotCalendar(List<Day> legend, List<Month> recent, List<Month> older) {
    private static final int RECENT_MONTHS = 12;

    /** @param mark says in text what the colour of {@code state} says */
    record Day(String number, String state, String mark, String title) {}

    /** @param column where its first day falls, from 1 for Monday */
    record Month(String name, int column, List<Day> days) {}

    static SnapshotCalendar of(NavigableMap<LocalDate, Snapshot> snapshots, SetHealth health) {
        NavigableMap<LocalDate, Day> days = new TreeMap<>();
        snapshots.forEach((date, snapshot) -> {
            int version = snapshot.current().number();
            String detail = ", version " + version + ", "
                    + Words.count(DataFile.rows(snapshot.current().files()), "row");
            days.put(
                    date,
                    version == 1 ? day(date, "published", "✓", detail) : day(date, "restated", "v" + version, detail));
        });
        health.missing().forEach(date -> days.put(date, day(date, "missing", "?", "")));
        health.stale().forEach(date -> days.put(date, day(date, "stale", "!", "")));
        health.failed().forEach(date -> days.put(date, day(date, "failed", "✕", "")));

        List<Month> months = days.descendingKeySet().stream()
                .map(YearMonth::from)
                .distinct()
                .map(month -> month(month, days))
                .toList();
        int recent = Math.min(months.size(), RECENT_MONTHS);
        List<Day> legend = List.of(
                new Day("", "published", "✓", ""),
                new Day("", "restated", "v2", ""),
                new Day("", "stale", "!", ""),
                new Day("", "failed", "✕", ""),
                new Day("", "missing", "?", ""));
        return new SnapshotCalendar(legend, months.subList(0, recent), months.subList(recent, months.size()));
    }

    boolean hasOlder() {
        return !older.isEmpty();
    }

    /** Whether it needs the page's whole width. */
    boolean isLong() {
        return recent.size() > 3;
    }

    private static Month month(YearMonth month, Map<LocalDate, Day> days) {
        return new Month(
                DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH).format(month),
                month.atDay(1).getDayOfWeek().getValue(),
                month.atDay(1)
                        .datesUntil(month.plusMonths(1).atDay(1))
                        .map(date -> days.getOrDefault(date, day(date, "none", "", "")))
                        .toList());
    }

    private static Day day(LocalDate date, String state, String mark, String detail) {
        return new Day(Integer.toString(date.getDayOfMonth()), state, mark, date + ": " + state + detail);
    }
}
