package subak.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import subak.core.lake.Batch;
import subak.core.lake.Delivery;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Source;
import subak.engine.Sql;

/** Which rows of a source's first deliveries count: those that were not retracted, replaced or finished later. */
final class Survivors {
    private final Source source;
    private final NavigableMap<Integer, Delivery> deliveries;
    private final NavigableMap<Integer, Batch> batches;
    private final NavigableMap<Integer, Batch> taken = new TreeMap<>();
    private final Set<Integer> replacedFiles = new HashSet<>();
    /** By delivery, the lines where it ended in the middle of a row that a later one finished. */
    private final NavigableMap<Integer, Set<Long>> halfRows = new TreeMap<>();
    /** The deliveries that replace the days that they have rows for. */
    private final NavigableMap<Integer, Batch> replacingDays = new TreeMap<>();

    private final Map<Integer, String> conditions = new HashMap<>();

    Survivors(Source source, Manifest manifest, int through, List<Integer> retracted) {
        this.source = source;
        deliveries = manifest.rows(Table.DELIVERIES, source.name()).headMap(through, true);
        batches = manifest.rows(Table.BATCHES, source.name());
        Set<String> retractedBytes = new HashSet<>();
        Map<String, List<Integer>> byPath = new HashMap<>();
        for (Delivery delivery : deliveries.values()) {
            if (retracted.contains(delivery.number())) {
                retractedBytes.add(content(delivery));
            } else if (retractedBytes.isEmpty() || !retractedBytes.contains(content(delivery))) {
                take(delivery, byPath.computeIfAbsent(delivery.path(), path -> new ArrayList<>()));
            }
        }
    }

    int through() {
        return deliveries.isEmpty() ? 0 : deliveries.lastKey();
    }

    Delivery delivery(int number) {
        return requireNonNull(deliveries.get(number));
    }

    /** The batches of the deliveries that are neither retracted nor copies of one that is. */
    NavigableMap<Integer, Batch> taken() {
        return taken;
    }

    /** Whether any row of the delivery can count. */
    boolean keeps(int number) {
        return taken.containsKey(number) && !replacedFiles.contains(number);
    }

    /** The deliveries of an earlier state of which other rows may count now. */
    List<Integer> differences(Survivors earlier) {
        List<Map.Entry<Integer, Batch>> replacing = Stream.of(replacingDays, earlier.replacingDays)
                .flatMap(each -> each.entrySet().stream())
                .filter(each ->
                        replacingDays.containsKey(each.getKey()) != earlier.replacingDays.containsKey(each.getKey())
                                || !sameHalfRows(earlier, each.getKey()))
                .toList();
        return earlier.deliveries.keySet().stream()
                .filter(number -> keeps(number) || earlier.keeps(number))
                .filter(number -> keeps(number) != earlier.keeps(number)
                        || !sameHalfRows(earlier, number)
                        || replacing.stream()
                                .anyMatch(later -> later.getKey() > number && mayShareDay(number, later.getValue())))
                .toList();
    }

    /**
     * Holds for the rows that count, of these deliveries and any later one. It reads {@code _delivery}, {@code _line}
     * and {@code _day}.
     */
    String condition(List<Integer> numbers, Step step) {
        return numbers.isEmpty()
                ? "true"
                : conditions.computeIfAbsent(Collections.min(numbers), first -> conditionFrom(first, step));
    }

    private String conditionFrom(int first, Step step) {
        List<String> all = new ArrayList<>();
        String out = deliveries.tailMap(first, true).keySet().stream()
                .filter(number -> !keeps(number))
                .map(String::valueOf)
                .collect(joining(", "));
        if (!out.isEmpty()) {
            all.add("_delivery NOT IN (" + out + ")");
        }
        String finished = halfRows.tailMap(first, true).entrySet().stream()
                .flatMap(each -> each.getValue().stream().map(line -> "(" + each.getKey() + ", " + line + ")"))
                .collect(joining(", "));
        if (!finished.isEmpty()) {
            all.add("NOT EXISTS (FROM (VALUES " + finished
                    + ") _half(_of, _at) WHERE _of = _delivery AND _at = _line)");
        }
        Set<Integer> replacing = replacingDays.tailMap(first, false).keySet();
        if (!replacing.isEmpty()) {
            String replaced = step.table(
                    "replaced",
                    "SELECT _day AS _on, max(_delivery) AS _by FROM %s WHERE NOT _removes AND %s GROUP BY _day"
                            .formatted(step.rows(replacing), Sql.all(all)));
            all.add("NOT EXISTS (FROM " + replaced + " WHERE _on = _day AND _by > _delivery)");
        }
        return Sql.all(all);
    }

    private void take(Delivery delivery, List<Integer> earlierOfPath) {
        Batch batch = requireNonNull(batches.get(delivery.number()));
        taken.put(delivery.number(), batch);
        if (delivery.extending() == null) {
            if (source.overlap() == Source.Overlap.REPLACE_FILE) {
                replacedFiles.addAll(earlierOfPath);
                earlierOfPath.clear();
            } else if (source.overlap() == Source.Overlap.REPLACE_DAYS && batch.firstDay() != null) {
                replacingDays.put(delivery.number(), batch);
            }
        }
        earlierOfPath.add(delivery.number());
        // A row may stay unfinished through several deliveries, and the one before this may be retracted.
        Integer shorter = batch.replacesLine() == null ? null : delivery.extending();
        while (shorter != null) {
            halfRows.computeIfAbsent(shorter, number -> new TreeSet<>()).add(batch.replacesLine());
            shorter = Objects.equals(requireNonNull(batches.get(shorter)).replacesLine(), batch.replacesLine())
                    ? delivery(shorter).extending()
                    : null;
        }
    }

    private String content(Delivery delivery) {
        return delivery.raw().sha256() + (source.readsPath() ? delivery.path() : "");
    }

    private boolean sameHalfRows(Survivors other, int number) {
        return Objects.equals(halfRows.get(number), other.halfRows.get(number));
    }

    private boolean mayShareDay(int number, Batch later) {
        Batch batch = requireNonNull(batches.get(number));
        // The range of a batch does not cover its removals.
        return batch.removals() > 0
                || (batch.firstDay() != null
                        && !batch.firstDay().isAfter(later.lastDay())
                        && !requireNonNull(batch.lastDay()).isBefore(later.firstDay()));
    }
}
