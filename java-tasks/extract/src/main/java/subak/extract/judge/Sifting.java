package subak.extract.judge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Batch;
import subak.core.project.Check;
import subak.core.project.Column;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.judge.RowTests.RowTest;
import subak.extract.read.FieldNames;
import subak.extract.type.Typing;

/** Applies the tests to one file's typed rows. */
final class Sifting {
    private final Function<String, Path> newFile;
    private final Duck duck;
    private final Rules rules;
    private final RowTests tests;
    private final String fileName;
    private final Path typed;
    private final Typing.Result read;
    private final String rows;
    private final List<String> findings = new ArrayList<>();

    /** @param failing for each test, the rows that fail it */
    private record Counts(Judgement.Tally tally, long written, long judged, List<Long> failing) {}

    Sifting(
            Duck duck,
            Function<String, Path> newFile,
            Rules rules,
            RowTests tests,
            String fileName,
            Path typed,
            Typing.Result read) {
        this.duck = duck;
        this.newFile = newFile;
        this.rules = rules;
        this.tests = tests;
        this.fileName = fileName;
        this.typed = typed;
        this.read = read;

        rows = tests.over(typed, fileName);
    }

    /** Only Subak reads a batch, so it takes the newer encodings, which halve the time to write and to read it. */
    static void writeBatch(Duck duck, String query, Path file) {
        duck.writeParquet(query, file, "PRESERVE_ORDER false", "PARQUET_VERSION v2", "DICTIONARY_SIZE_LIMIT 2000");
    }

    Judgement judgement(boolean extension) {
        List<Integer> all = IntStream.range(0, tests.all().size()).boxed().toList();
        Counts first = tests.evidentTally(typed, read.rows())
                .map(tally -> new Counts(tally, tally.kept(), tally.kept(), Collections.nCopies(all.size(), 0L)))
                .orElseGet(() -> count(all));
        List<Integer> failed =
                all.stream().filter(test -> first.failing().get(test) > 0).toList();
        List<Integer> enforced =
                failed.stream().filter(test -> !isExcused(test, first)).toList();
        Judgement.Tally tally = (enforced.equals(failed) ? first : count(enforced)).tally();
        Path failures = failed.isEmpty() ? null : writeFailures(failed, enforced, first);
        Path kept = typed;
        if (tally.kept() < first.written()) {
            kept = newFile.apply("parquet");
            writeBatch(
                    duck,
                    "SELECT " + Sql.names(rules.schema().names()) + ", " + Batch.LINE + ", " + Batch.DAY + ", "
                            + Batch.REMOVES + " FROM " + rows + " WHERE " + keeps(enforced),
                    kept);
            Io.discard(typed);
        }
        boolean failsAsWhole = !(extension && read.rows() == 0) && checkWhole(kept, tally.accepted());
        long failureCount = first.failing().stream().mapToLong(count -> count).sum();
        return new Judgement(
                kept, tally, read.finishesRow(), failures, failureCount, findings, failsAsWhole, read.fields());
    }

    private boolean isExcused(int test, Counts counts) {
        Check check = tests.all().get(test).check();
        return check != null
                && (check.warn() || check.tolerance().allows(counts.failing().get(test), counts.judged()));
    }

    private Counts count(List<Integer> enforced) {
        String counted = Stream.concat(
                        Stream.of(
                                RowTests.JUDGED,
                                RowTests.FILTERED,
                                any(enforced),
                                "_keeps",
                                "_keeps AND " + Batch.REMOVES),
                        IntStream.range(0, tests.all().size()).mapToObj(RowTests::flag))
                .map(condition -> "count(CASE WHEN " + condition + " THEN 1 END)")
                .collect(joining(", "));
        String day = "(CASE WHEN _keeps AND NOT " + Batch.REMOVES + " THEN " + Batch.DAY + " END)";
        return duck.list(
                        "SELECT count(*), min" + day + ", max" + day + ", " + counted + " FROM (SELECT *, "
                                + keeps(enforced) + " AS _keeps FROM " + rows + ")",
                        row -> {
                            List<Long> failing = new ArrayList<>();
                            for (int test = 0; test < tests.all().size(); test++) {
                                failing.add(row.getLong(9 + test));
                            }
                            long written = row.getLong(1);
                            Judgement.Tally tally = new Judgement.Tally(
                                    read.rows(),
                                    read.rows() - written + row.getLong(5),
                                    row.getLong(6),
                                    row.getLong(7),
                                    row.getLong(8),
                                    row.getObject(2, LocalDate.class),
                                    row.getObject(3, LocalDate.class));
                            return new Counts(tally, written, row.getLong(4), failing);
                        })
                .get(0);
    }

    private String keeps(List<Integer> enforced) {
        return "(NOT " + any(enforced) + " AND NOT (" + tests.removesNothing() + "))";
    }

    private static String any(List<Integer> tests) {
        return tests.stream().map(test -> " OR " + RowTests.flag(test)).collect(joining("", "(false", ")"));
    }

    private Path writeFailures(List<Integer> failed, List<Integer> enforced, Counts counts) {
        String entries = failed.stream()
                .map(index -> {
                    RowTest test = tests.all().get(index);
                    return "CASE WHEN " + RowTests.flag(index) + " THEN {test: " + index + ", name: " + test.name()
                            + ", value: (" + test.value() + ")::VARCHAR} END";
                })
                .collect(joining(", "));
        String table = duck.newName("failures");
        duck.execute(
                "CREATE TABLE " + table + " AS SELECT line, entry.* FROM (SELECT " + Batch.LINE + " AS line, unnest(["
                        + entries + "]) AS entry FROM " + rows + " WHERE " + any(failed) + ") WHERE entry IS NOT NULL");
        try {
            findings.addAll(duck.list(
                    "SELECT test, name, count(*), min(line), arg_min_null(value, line) FROM " + table
                            + " GROUP BY test, name ORDER BY min(line), test",
                    row -> finding(
                            row,
                            enforced.contains(row.getInt(1)),
                            counts.tally().read())));
            String columns = tests.all().stream()
                    .map(test -> Sql.text(test.column()))
                    .collect(joining(", ", "[", "]::VARCHAR[]"));
            Path file = newFile.apply("parquet");
            duck.writeParquet(
                    "SELECT " + Sql.text(fileName) + " AS file, line, (" + columns
                            + ")[test + 1] AS \"column\", name AS \"check\"," + " value, list_contains(" + enforced
                            + "::INTEGER[], test) AS set_aside FROM " + table + " ORDER BY line, test",
                    file);
            return file;
        } finally {
            duck.execute("DROP TABLE " + table);
        }
    }

    private String finding(ResultSet row, boolean enforced, long total) throws SQLException {
        RowTest test = tests.all().get(row.getInt(1));
        String value = row.getString(5);
        String what = test.check() != null
                ? (test.column() == null ? "" : test.column() + " ") + "fails the check " + row.getString(2)
                : explained(test.column(), row.getString(2));
        return (enforced ? "" : "warning: ") + what + " in " + Words.number(row.getLong(3)) + " of "
                + Words.count(total, "row")
                + ", first on line " + row.getLong(4) + (value == null ? "" : ": " + FieldNames.quoted(value))
                + (test.check() == null ? cure(test.column(), row.getString(2)) : "");
    }

    private String explained(@Nullable String column, String test) {
        if (column == null) {
            return test.equals("width") ? "the number of fields is wrong (width)" : "the row is no JSON object";
        }
        return column
                + switch (test) {
                    case "type" -> " is no " + rules.schema().column(column).type();
                    case "not_null" -> " is empty";
                    default -> " is before 1900 or over a year ahead";
                };
    }

    private String cure(@Nullable String column, String test) {
        if (column == null || !test.equals("type")) {
            return test.equals("width") || test.equals("not_null")
                    ? " (where can filter out such rows, as a footer)"
                    : "";
        }
        Column declared = rules.schema().column(column);
        if (declared.sql() != null) {
            return " (see its sql and round)";
        }
        return declared.type().isTime()
                ? " (see the column's format and round, and nulls under format; sql can convert a serial number)"
                : declared.type().isNumber()
                        ? " (see the column's round, and decimal and nulls under format)"
                        : " (see nulls under format)";
    }

    /** Says whether a check of the whole file stops it. */
    private boolean checkWhole(Path kept, long accepted) {
        boolean stops = false;
        for (Check check : rules.schema().checks()) {
            BigDecimal found = check.kind() == Check.Kind.MEAN
                    ? mean(kept, requireNonNull(check.column()))
                    : BigDecimal.valueOf(accepted);
            if (check.kind().scope() != Check.Scope.WHOLE || found == null) {
                continue;
            }
            List<String> bounds = check.arguments();
            if (bounds.isEmpty()
                    ? accepted == 0
                    : found.compareTo(new BigDecimal(bounds.get(0))) < 0
                            || found.compareTo(new BigDecimal(bounds.get(1))) > 0) {
                stops |= !check.warn();
                findings.add((check.warn() ? "warning: " : "") + "it fails the check " + check.name()
                        + (bounds.isEmpty() ? "" : " " + bounds)
                        + (check.kind() == Check.Kind.MEAN
                                ? ": the mean of " + check.column() + " is " + found.toPlainString()
                                : ": it has " + Words.count(accepted, "accepted row")));
            }
        }
        return stops;
    }

    /** To twelve digits, so that the order in which threads added the values does not show. */
    private @Nullable BigDecimal mean(Path kept, String column) {
        return duck
                .list(
                        "SELECT favg(" + Sql.name(column) + ") FROM " + Sql.parquet(kept) + " WHERE NOT "
                                + Batch.REMOVES + " HAVING isfinite(favg(" + Sql.name(column) + "))",
                        row -> new BigDecimal(row.getDouble(1), new MathContext(12)).stripTrailingZeros())
                .stream()
                .findFirst()
                .orElse(null);
    }
}
