package subak.merge;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.project.Source;
import subak.engine.Duck;
import subak.engine.Sql;

/**
 * What a merge does to the days.
 *
 * @param arrivals given a condition on {@code _day}, a query that has the rows which join those days, with their {@code _delivery}
 * @param repeats settles the keys that several of a day's arrivals have, if there are any
 * @param gains how many arrivals each day gets
 * @param joining the same, by delivery
 * @param leaving the rows that the days lose, by the delivery that takes them
 * @param stays for a day that loses rows, a condition on its events, read as {@code _held}, that holds for those that remain
 */
record Changes(
        UnaryOperator<String> arrivals,
        @Nullable DayRepeats repeats,
        Map<LocalDate, Long> gains,
        List<Share> joining,
        List<Share> leaving,
        Function<LocalDate, String> stays) {
    /** The rows that join some days, to stand after {@code FROM}. */
    String arrivals(List<LocalDate> days) {
        String within =
                within(new TreeSet<>(days.stream().filter(gains::containsKey).toList()));
        return "(" + arrivals.apply(within) + ") WHERE " + within;
    }

    /** A range lets DuckDB pass over row groups, and is mostly enough. */
    private String within(NavigableSet<LocalDate> days) {
        if (days.isEmpty()) {
            return "false";
        }
        String gaps = gains.keySet().stream()
                .filter(day -> day.isAfter(days.first()) && day.isBefore(days.last()) && !days.contains(day))
                .map(Sql::date)
                .collect(Collectors.joining(", "));
        return "_day BETWEEN " + Sql.date(days.first()) + " AND " + Sql.date(days.last())
                + (gaps.isEmpty() ? "" : " AND _day NOT IN (" + gaps + ")");
    }

    long gain(LocalDate day) {
        return gains.getOrDefault(day, 0L);
    }

    /** How many rows one delivery adds to a day, or takes from it. */
    record Share(LocalDate day, int delivery, long rows) {
        static List<Share> of(Duck duck, String rows) {
            return duck.list(
                    "SELECT _day, _delivery, count(*) FROM " + rows + " GROUP BY ALL ORDER BY ALL",
                    row -> new Share(row.getObject(1, LocalDate.class), row.getInt(2), row.getLong(3)));
        }

        /** What is left of some shares without the rows of others. */
        static List<Share> less(List<Share> shares, List<Share> others) {
            Map<Share, Long> left = new LinkedHashMap<>();
            shares.forEach(share -> left.merge(share.whose(), share.rows, Long::sum));
            others.forEach(other -> left.merge(other.whose(), -other.rows, Long::sum));
            return left.entrySet().stream()
                    .filter(each -> each.getValue() > 0)
                    .map(each -> new Share(each.getKey().day, each.getKey().delivery, each.getValue()))
                    .toList();
        }

        private Share whose() {
            return new Share(day, delivery, 0);
        }

        static Map<LocalDate, Long> byDay(List<Share> shares) {
            return shares.stream().collect(Collectors.toMap(Share::day, Share::rows, Long::sum));
        }

        static long total(List<Share> shares) {
            return shares.stream().mapToLong(Share::rows).sum();
        }
    }

    static Changes of(
            UnaryOperator<String> arrivals,
            @Nullable DayRepeats repeats,
            List<Share> joining,
            List<Share> leaving,
            Function<LocalDate, String> stays) {
        return new Changes(arrivals, repeats, Share.byDay(joining), joining, leaving, stays);
    }

    /** Every day that changes. */
    Set<LocalDate> days() {
        return Stream.concat(joining.stream(), leaving.stream()).map(Share::day).collect(Collectors.toSet());
    }

    /** The deliveries that changed each day, once it is written. A share of an old one is the work of those that made the merge look at old rows again. */
    SortedMap<LocalDate, SortedSet<Integer>> causes(Step step) {
        List<Share> stayed = repeats == null ? joining : Share.less(joining, repeats.lost());
        Set<Integer> news = new HashSet<>(step.news());
        List<Integer> revisers = step.news().stream()
                .filter(number -> number <= step.before().through() || revises(step, number))
                .toList();
        SortedMap<LocalDate, SortedSet<Integer>> causes = new TreeMap<>();
        Stream.concat(stayed.stream(), leaving.stream()).forEach(share -> {
            SortedSet<Integer> ofDay = causes.computeIfAbsent(share.day(), day -> new TreeSet<>());
            ofDay.addAll(news.contains(share.delivery()) ? List.of(share.delivery()) : revisers);
            if (step.rebuilds()) {
                ofDay.removeIf(step::wasMerged);
            }
        });
        return causes;
    }

    private static boolean revises(Step step, int number) {
        Source.Overlap overlap = step.source().overlap();
        return step.after().delivery(number).extending() == null
                ? overlap != null && overlap != Source.Overlap.APPEND
                : requireNonNull(step.after().taken().get(number)).replacesLine() != null;
    }
}
