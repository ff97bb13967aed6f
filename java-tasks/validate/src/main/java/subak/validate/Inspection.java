package subak.validate;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.Words;
import subak.core.plan.Finding;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;

/** Runs a candidate's probes in one scan. Only a check that rows have failed costs another, to collect them. */
final class Inspection {
    private static final int SAMPLE = 3;
    private static final int LONGEST_SHOWN = 80;

    private final Context context;
    private final SnapshotFiles candidate;
    private final LocalDate day;
    private final List<String> waived;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable Path failingRows;

    Inspection(Context context, SnapshotFiles candidate, LocalDate day, List<String> waived) {
        this.context = context;
        this.candidate = candidate;
        this.day = day;
        this.waived = waived;
    }

    /** The values of some aggregates over a table; one may be null. */
    static List<Double> numbers(Duck duck, List<String> aggregates, String table) {
        return duck.list(
                "SELECT unnest(["
                        + aggregates.stream().map(each -> each + "::DOUBLE").collect(joining(", ")) + "]) FROM "
                        + table,
                row -> (Double) row.getObject(1));
    }

    void run(List<Probe> probes) {
        List<String> flags = new ArrayList<>(List.of("*"));
        List<String> aggregates = new ArrayList<>();
        for (Probe probe : probes) {
            if (probe instanceof Probe.OfRows rows) {
                String flag = "_fails_" + flags.size();
                flags.add(rows.fails() + " AS " + flag);
                aggregates.add("count_if(" + flag + ")");
            } else if (probe instanceof Probe.OfWhole whole) {
                aggregates.addAll(whole.aggregates());
            }
        }
        List<Double> values = aggregates.isEmpty()
                ? List.of()
                : numbers(
                        Duck.of(context), aggregates, "(SELECT " + String.join(", ", flags) + " FROM " + table() + ")");
        Iterator<Double> next = values.iterator();
        List<Map.Entry<Probe.OfRows, Long>> failed = new ArrayList<>();
        for (Probe probe : probes) {
            if (probe instanceof Probe.OfRows rows) {
                Double count = next.next();
                if (count != null && count > 0) {
                    failed.add(Map.entry(rows, count.longValue()));
                }
            } else if (probe instanceof Probe.OfWhole whole) {
                whole.fault()
                        .apply(whole.aggregates().stream()
                                .map(aggregate -> next.next())
                                .toList())
                        .ifPresent(fault -> add(probe.rule(), outcome(probe.rule()), 0, fault));
            } else if (probe instanceof Probe.Skipped skipped) {
                add(probe.rule(), Finding.Outcome.SKIPPED, 0, skipped.reason());
            }
        }
        if (!failed.isEmpty()) {
            collect(failed);
        }
    }

    List<Finding> findings() {
        return findings;
    }

    /** A local Parquet file of every failing row, if any failed. */
    Optional<Path> failingRows() {
        return Optional.ofNullable(failingRows);
    }

    private void collect(List<Map.Entry<Probe.OfRows, Long>> failed) {
        Duck duck = Duck.of(context);
        Path file = context.scratchFile("parquet");
        duck.writeParquet(
                IntStream.range(0, failed.size())
                        .mapToObj(i -> failing(failed.get(i).getKey(), i))
                        .collect(joining(" UNION ALL ", "SELECT * EXCLUDE (probe) FROM (", ") ORDER BY probe, entity")),
                file);
        failingRows = file;
        long offset = 0;
        for (Map.Entry<Probe.OfRows, Long> failure : failed) {
            Probe.Rule rule = failure.getKey().rule();
            long count = failure.getValue();
            boolean showsValue = !rule.columns().isEmpty()
                    && !rule.columns().equals(candidate.definition().entity());
            List<String> sample = duck.list(
                    "SELECT left(entity, " + LONGEST_SHOWN + "), left(value, " + LONGEST_SHOWN + ") FROM "
                            + Sql.parquet(file) + " LIMIT " + Math.min(SAMPLE, count) + " OFFSET " + offset,
                    row -> Words.visible(row.getString(1) + (showsValue ? " (" + row.getString(2) + ")" : "")));
            offset += count;
            add(
                    rule,
                    rule.tolerance().allows(count, candidate.rows()) ? Finding.Outcome.TOLERATED : outcome(rule),
                    count,
                    Words.number(count) + " of " + Words.count(candidate.rows(), "row") + ": "
                            + String.join(", ", sample) + (count > SAMPLE ? ", ..." : ""));
        }
    }

    private String failing(Probe.OfRows probe, int index) {
        List<String> columns = probe.rule().columns();
        return "SELECT " + index + " AS probe, " + Sql.date(day) + " AS date, "
                + Sql.text(probe.rule().name()) + " AS \"check\", "
                + Sql.text(String.join(", ", columns)) + " AS \"column\", "
                + asText(candidate.definition().entity()) + " AS entity, "
                + asText(columns) + " AS value FROM (SELECT *, " + probe.fails() + " AS _fails FROM " + table()
                + ") WHERE _fails";
    }

    private static String asText(List<String> columns) {
        return columns.isEmpty()
                ? "NULL::VARCHAR"
                : columns.stream()
                        .map(column -> "coalesce(" + Sql.name(column) + "::VARCHAR, 'null')")
                        .collect(joining(" || '/' || "));
    }

    private String table() {
        return "(SELECT *, " + Sql.date(day) + " AS " + FeatureSet.DAY_COLUMN + " FROM "
                + candidate.table(context.lake()) + ")";
    }

    private Finding.Outcome outcome(Probe.Rule rule) {
        if (rule.warn()) {
            return Finding.Outcome.WARNED;
        }
        return rule.waivable() && waived.contains(rule.name()) ? Finding.Outcome.WAIVED : Finding.Outcome.FAILED;
    }

    private void add(Probe.Rule rule, Finding.Outcome outcome, long failedRows, String message) {
        findings.add(new Finding(rule.name(), String.join(", ", rule.columns()), outcome, failedRows, message));
    }
}
