package subak.extract.judge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Function;
import subak.core.Exit;
import subak.core.lake.Batch;
import subak.core.lake.Manifest;
import subak.core.project.Expression;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.RowChecks;
import subak.engine.Sql;
import subak.engine.SqlFailure;
import subak.extract.read.InputFile;
import subak.extract.read.Unreadable;
import subak.extract.read.Workspace;
import subak.extract.type.Flaws;
import subak.extract.type.Tail;
import subak.extract.type.Typing;

/**
 * Types, filters and checks files. The rows stream into a Parquet file once, and only a file with rows to take out is
 * written again.
 */
public final class Judge {
    /** Below this a file is not worth several threads. */
    public static final long BIG_FILE = 4 << 20;

    private final Context context;
    private final Workspace workspace;
    private final Function<String, Path> newFile;
    private final Duck duck;
    private final Rules rules;
    private final Typing typing;
    private final Map<String, Computed> computed;
    private final RowChecks checks;

    /**
     * @param lookups the manifest whose lookups the checks refer to
     * @param newFile gives the path for a file of results, by its extension
     */
    public Judge(Context context, Rules rules, Manifest lookups, Function<String, Path> newFile) {
        this.newFile = newFile;
        workspace = Workspace.of(context);
        this.context = context;
        this.rules = rules;
        duck = Duck.of(context);
        typing = new Typing(rules.readColumns(), rules.time(), context.project().zone());
        computed = Computed.of(duck, rules.schema());
        checks = new RowChecks(
                context.project(),
                Sql.types(rules.schema().fields()),
                lookup -> new LakeTables(context.lake(), lookups).lookup(lookup.name()));
    }

    /** Judges the rows that follow {@code after}. It refuses a file that cannot be read at all. */
    public Judgement judge(InputFile file, Tail after, Instant takenAt) {
        return Unreadable.naming(file.name(), () -> {
            try (Flaws flaws = new Flaws(() -> context.temporaryFile("jsonl"))) {
                Path typed = newFile.apply("parquet");
                int threads = file.bytes() < BIG_FILE ? 1 : context.resources().threads();
                Typing.Result read = typing.read(
                        workspace,
                        file,
                        after,
                        threads,
                        flaws,
                        table -> Sifting.writeBatch(duck, completed(table, file.name()), typed));
                RowTests tests = new RowTests(
                        rules, computed, flaws, checks, LocalDate.ofInstant(takenAt, typing.dayZone()), takenAt);
                return new Sifting(duck, newFile, rules, tests, file.name(), typed, read).judgement(after.line() > 0);
            } catch (SqlFailure e) {
                throw e.exit() == Exit.REFUSED
                        ? new Unreadable("an expression fails on one of its rows: " + e.reason())
                        : e;
            }
        });
    }

    /** Adds the computed columns and Subak's own, and drops the filtered rows that are sure to be of no more use. */
    private String completed(String table, String fileName) {
        String rows = "(SELECT *, " + Sql.text(fileName) + " AS " + Source.FILE_COLUMN + " FROM " + table + ")";
        for (Map.Entry<String, Computed> column : computed.entrySet()) {
            rows = "(SELECT *, " + column.getValue().value() + " AS " + Sql.name(column.getKey()) + " FROM " + rows
                    + ")";
        }
        Expression where = rules.where();
        String passes = where == null ? "true" : "(" + where.enclosed() + " IS TRUE)";
        String deleted =
                rules.deleted() == null ? "false" : "(" + rules.deleted().enclosed() + " IS TRUE)";
        String day = typing.timeIndex() >= 0
                ? Batch.DAY
                : (rules.time() == null ? "NULL" : Sql.name(rules.time())) + "::DATE";
        String kept = where == null || !rules.identity().isEmpty()
                ? ""
                : " WHERE " + passes + " OR " + Typing.FLAWED
                        + rules.inputs(where).stream()
                                .filter(computed::containsKey)
                                .map(column -> " OR "
                                        + requireNonNull(computed.get(column)).failed())
                                .collect(joining());
        return "SELECT " + Sql.names(rules.schema().names()) + ", " + Batch.LINE + ", " + day + " AS " + Batch.DAY
                + ", NOT " + passes + " OR " + deleted + " AS " + Batch.REMOVES + " FROM " + rows + kept;
    }
}
