package subak.extract.judge;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import subak.core.lake.Batch;
import subak.core.lake.ParquetColumn;
import subak.core.lake.ParquetFooter;
import subak.core.project.Check;
import subak.core.project.DataType;
import subak.core.project.Expression;
import subak.core.project.Source;
import subak.engine.RowChecks;
import subak.engine.Sql;
import subak.extract.type.Flaws;

/** The SQL that sorts one file's typed rows into the filtered, the deleted, the failing and the good. */
final class RowTests {
    static final String FILTERED = "_filtered";

    /** Whether the row is neither filtered, deleted nor broken as a whole, so that checks apply to it. */
    static final String JUDGED = "_judged";

    private static final String DELETED = "_deleted";
    private static final String WHOLE = "_fault IS NULL";
    private static final LocalDate EARLIEST = LocalDate.of(1900, 1, 1);

    /**
     * One way for a row to fail.
     *
     * @param name SQL for what it is called
     * @param value SQL for the value to show
     * @param check the user's check, unless the test is built in
     */
    record RowTest(
            @Nullable String column,
            String name,
            String fails,
            String value,
            @Nullable Check check) {}

    private final Rules rules;
    private final Map<String, Computed> computed;
    private final Flaws flaws;
    private final LocalDate surelyTimely;
    private final List<RowTest> tests = new ArrayList<>();

    RowTests(
            Rules rules,
            Map<String, Computed> computed,
            Flaws flaws,
            RowChecks checks,
            LocalDate takenOn,
            Instant takenAt) {
        this.rules = rules;
        this.computed = computed;
        this.flaws = flaws;
        surelyTimely = takenOn.plusYears(1).minusDays(3);
        if (!flaws.isEmpty()) {
            tests.add(new RowTest(null, "_fault", "NOT " + FILTERED + " AND _fault IS NOT NULL", "_text", null));
        }
        Set<String> neededToDelete = rules.inputs(rules.identity());
        for (String column : rules.schema().names()) {
            String applies = neededToDelete.contains(column) ? "NOT " + FILTERED + " AND " + WHOLE : JUDGED;
            if (computed.containsKey(column) || flaws.concern(column)) {
                String text = computed.containsKey(column)
                        ? computed.get(column).text()
                        : "_texts[list_position(_columns, " + Sql.text(column) + ")]";
                tests.add(new RowTest(column, "'type'", applies + " AND " + failed(column), text, null));
            }
            if (isRequired(column)) {
                tests.add(new RowTest(
                        column,
                        "'not_null'",
                        (rules.identity().contains(column) ? applies : JUDGED) + " AND " + Sql.name(column)
                                + " IS NULL AND NOT " + anyFailed(rules.inputs(List.of(column))),
                        "NULL",
                        null));
            }
            if (column.equals(rules.time())) {
                String latest = rules.schema().column(column).type().equals(DataType.DATE)
                        ? Sql.date(takenOn.plusYears(1))
                        : Sql.timestamp(
                                takenAt.atOffset(ZoneOffset.UTC).plusYears(1).toInstant());
                tests.add(new RowTest(
                        column,
                        "'time_range'",
                        JUDGED + " AND (" + Batch.DAY + " < " + Sql.date(EARLIEST) + " OR " + Sql.name(column) + " > "
                                + latest + ") IS TRUE",
                        shown(column),
                        null));
            }
        }
        rules.schema().checks().stream()
                .filter(check -> check.kind().scope() == Check.Scope.ROW)
                .filter(check -> check.kind() != Check.Kind.NOT_NULL || !isRequired(check.column()))
                .forEach(check -> tests.add(test(check, checks)));
    }

    List<RowTest> all() {
        return tests;
    }

    /** The tally of a file whose statistics alone show that every row in it is good. */
    Optional<Judgement.Tally> evidentTally(Path typed, long read) {
        boolean removes = !rules.identity().isEmpty() && (rules.where() != null || rules.deleted() != null);
        if (removes
                || !flaws.isEmpty()
                || rules.time() == null
                || tests.stream().anyMatch(test -> test.check() != null)) {
            return Optional.empty();
        }
        ParquetFooter footer = ParquetFooter.of(typed);
        List<ParquetColumn> written = ParquetColumn.of(footer);
        List<String> columns = rules.schema().names();
        boolean sound = footer.rows() > 0
                && IntStream.range(0, columns.size())
                        .filter(column -> isRequired(columns.get(column)) || computed.containsKey(columns.get(column)))
                        .allMatch(column -> written.get(column).hasNoNulls());
        if (!sound) {
            return Optional.empty();
        }
        LocalDate first = LocalDate.ofEpochDay(written.get(columns.size() + 1).lowest());
        LocalDate last = LocalDate.ofEpochDay(written.get(columns.size() + 1).highest());
        return first.isBefore(EARLIEST) || last.isAfter(surelyTimely)
                ? Optional.empty()
                : Optional.of(new Judgement.Tally(read, read - footer.rows(), 0, footer.rows(), 0, first, last));
    }

    static String flag(int test) {
        return "_fails_" + test;
    }

    /** The typed rows, with {@link #FILTERED}, {@link #JUDGED}, and a {@link #flag} for each test. */
    String over(Path typed, String fileName) {
        String rows = "(SELECT *, " + Sql.text(fileName) + " AS " + Source.FILE_COLUMN
                + (flaws.isEmpty()
                        ? ", NULL::VARCHAR AS _fault FROM " + Sql.parquet(typed)
                        : " FROM " + Sql.parquet(typed) + " LEFT JOIN " + flaws.table() + " USING (" + Batch.LINE + ")")
                + ")";
        String sorted = "(SELECT *, " + filtered() + " AS " + FILTERED + ", " + deleted() + " AS " + DELETED + " FROM "
                + rows + ")";
        String judged = "(SELECT *, NOT " + FILTERED + " AND NOT " + DELETED + " AND " + WHOLE + " AS " + JUDGED
                + " FROM " + sorted + ")";
        return "(SELECT *"
                + IntStream.range(0, tests.size())
                        .mapToObj(i -> ", " + tests.get(i).fails() + " AS " + flag(i))
                        .collect(joining())
                + " FROM " + judged + ")";
    }

    /** Whether a filtered row has no key to remove, or is too broken to be trusted with one. */
    String removesNothing() {
        return rules.identity().isEmpty()
                ? FILTERED
                : FILTERED + " AND NOT (" + WHOLE
                        + rules.identity().stream()
                                .map(column -> " AND " + Sql.name(column) + " IS NOT NULL")
                                .collect(joining())
                        + ")";
    }

    private String filtered() {
        Expression where = rules.where();
        return where == null
                ? "false"
                : "(" + where.enclosed() + " IS NOT TRUE AND NOT " + anyFailed(rules.inputs(where)) + ")";
    }

    private String deleted() {
        Expression deleted = rules.deleted();
        return deleted == null
                ? "false"
                : "(" + deleted.enclosed() + " IS TRUE AND " + WHOLE + " AND NOT " + anyFailed(rules.inputs(deleted))
                        + ")";
    }

    private RowTest test(Check check, RowChecks checks) {
        List<String> columns = checks.columns(check);
        Set<String> inputs = check.kind() == Check.Kind.SQL
                ? rules.inputs(new Expression(check.arguments().get(0), check.place()))
                : rules.inputs(columns);
        return new RowTest(
                columns.isEmpty() ? null : String.join(", ", columns),
                Sql.text(check.name()),
                "CASE WHEN " + JUDGED + " AND NOT " + anyFailed(inputs) + " THEN " + checks.fails(check, JUDGED)
                        + " ELSE false END",
                columns.isEmpty() ? "NULL" : columns.stream().map(this::shown).collect(joining(" || ', ' || ")),
                check);
    }

    private boolean isRequired(@Nullable String column) {
        return column != null && (rules.identity().contains(column) || column.equals(rules.time()));
    }

    private String shown(String column) {
        String text = Sql.name(column) + "::VARCHAR";
        return rules.schema().column(column).type().isNumber()
                ? "regexp_replace(" + text + ", '\\.0+$|(\\.\\d*[1-9])0+$', '\\1')"
                : text;
    }

    private String anyFailed(Set<String> columns) {
        return columns.stream().map(column -> " OR " + failed(column)).collect(joining("", "(false", ")"));
    }

    private String failed(String column) {
        if (computed.containsKey(column)) {
            return computed.get(column).failed();
        }
        return flaws.concern(column) ? "(list_contains(_columns, " + Sql.text(column) + ") IS TRUE)" : "false";
    }
}
