package subak.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Batch;
import subak.core.lake.Delivery;
import subak.engine.Sql;

/** With no key and no {@code overlap}, refuses a delivery whose rows would probably be counted twice. */
record OverlapGuard(Step step) {
    private static final int FEWEST_ROWS = 100;

    void refuseRewrittenFiles() {
        Map<String, Integer> firstWithRows = new HashMap<>();
        for (Map.Entry<Integer, Batch> each : step.after().taken().entrySet()) {
            Delivery delivery = step.after().delivery(each.getKey());
            Integer earlier = firstWithRows.get(delivery.path());
            if (earlier != null && delivery.extending() == null && judges(delivery.number())) {
                throw refusal(delivery, "was rewritten since delivery " + earlier + " brought its rows");
            }
            if (each.getValue().accepted() > 0) {
                firstWithRows.putIfAbsent(delivery.path(), delivery.number());
            }
        }
    }

    /** Rows can repeat only on a day that an earlier delivery has rows for, so most merges read nothing here. */
    void refuseRepeats(String arrivals, List<Changes.Share> gains, String stays) {
        Map<Integer, Long> onSharedDays = new TreeMap<>();
        Set<LocalDate> days = new TreeSet<>();
        Set<LocalDate> shared = new TreeSet<>();
        for (Changes.Share share : gains) {
            if (!days.add(share.day()) || step.holds(share.day())) {
                onSharedDays.merge(share.delivery(), share.rows(), Long::sum);
                shared.add(share.day());
            }
        }
        Set<Integer> suspects = new TreeSet<>();
        for (int number : step.after().taken().keySet()) {
            long most = number <= step.before().through() ? Long.MAX_VALUE / 2 : onSharedDays.getOrDefault(number, 0L);
            if (isMostOf(number, most) && judges(number) && !isWantedCopy(number)) {
                suspects.add(number);
            }
        }
        if (suspects.isEmpty() || shared.isEmpty()) {
            return;
        }
        List<Map.Entry<Integer, Long>> repeats = step.duck()
                .list(
                        """
                        SELECT _delivery, count(*) FROM (
                            SELECT _delivery, min(_delivery) OVER (PARTITION BY %1$s) AS _first FROM (
                                SELECT %1$s, _delivery FROM (%2$s) WHERE _day IN (%3$s)
                                UNION ALL
                                SELECT %1$s, _delivery FROM (SELECT *, event_date AS _day FROM %4$s) WHERE %5$s))
                        WHERE _first < _delivery GROUP BY ALL ORDER BY ALL""".formatted(
                                        step.columns(),
                                        arrivals,
                                        shared.stream().map(Sql::date).collect(joining(", ")),
                                        step.held(shared),
                                        stays),
                        row -> Map.entry(row.getInt(1), row.getLong(2)));
        for (Map.Entry<Integer, Long> each : repeats) {
            if (suspects.contains(each.getKey()) && isMostOf(each.getKey(), each.getValue())) {
                throw refusal(
                        step.after().delivery(each.getKey()),
                        "repeats " + Words.count(each.getValue(), "row") + " that the source already holds");
            }
        }
    }

    /** A delivery is judged against those before it, so again whenever one of them comes back. */
    private boolean judges(int number) {
        return step.source().overlap() == null && number >= step.firstNewcomer();
    }

    private boolean isMostOf(int number, long rows) {
        long accepted = requireNonNull(step.after().taken().get(number)).accepted();
        return accepted >= FEWEST_ROWS && rows * 2 > accepted;
    }

    private boolean isWantedCopy(int number) {
        String bytes = step.after().delivery(number).raw().sha256();
        return step.source().takesCopies()
                && step.after().taken().headMap(number).keySet().stream()
                        .anyMatch(earlier ->
                                step.after().delivery(earlier).raw().sha256().equals(bytes));
    }

    private Failure refusal(Delivery delivery, String cause) {
        return step.refusal(
                delivery.number(),
                cause + ", and with no key they would count twice. Give the source a key, or set overlap to"
                        + " append (keep both), replace_file or replace_days");
    }
}
