package subak.extract;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Layout;
import subak.core.project.Allowance;
import subak.core.store.Store;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.judge.Judgement;

/** Collects what stops an extract, so that one run tells of every file, and keeps the failing rows for {@code rejects}. */
public final class Refusals {
    private static final int MOST_FILES_SHOWN = 10;

    private final Context context;
    private final String name;
    private final List<String> reasons = new ArrayList<>();
    private final List<Path> failures = new ArrayList<>();

    /** A row of SQL values for each file that fails as a whole. */
    private final List<String> wholeFiles = new ArrayList<>();

    Refusals(Context context, String name) {
        this.context = context;
        this.name = name;
    }

    /** Where the lake keeps the failures of a source's or lookup's last extract, if that was refused. */
    public static String path(String name) {
        return Layout.WORK + "/_rejects/" + name + ".parquet";
    }

    /** For a file that cannot be read at all. */
    void add(String path, String reason) {
        reasons.add(reason);
        addWhole(path, reason);
    }

    private void addWhole(String path, String reason) {
        wholeFiles.add("(" + Sql.text(path) + ", NULL::BIGINT, NULL::VARCHAR, 'delivery', "
                + Sql.text(Words.visible(reason)) + ")");
    }

    /** @param setting names the allowance in a message; null if there is no such setting */
    void weigh(String path, Judgement judgement, Allowance allowance, @Nullable String setting) {
        Judgement.Tally tally = judgement.tally();
        boolean tooMany = !allowance.allows(tally.rejected(), tally.read());
        if (judgement.failures() != null) {
            failures.add(judgement.failures());
        }
        if (judgement.failsAsWhole()) {
            addWhole(path, String.join("; ", judgement.findings()));
        }
        if (tooMany || judgement.failsAsWhole()) {
            String counts = Words.number(tally.rejected()) + " of " + Words.count(tally.read(), "row") + " rejected"
                    + (setting == null ? "" : ", and " + setting + " is " + allowance);
            reasons.add(path + ":" + (tooMany ? " " + counts : "")
                    + judgement.findings().stream().map(line -> "\n    " + line).collect(joining()));
        }
    }

    /** Throws if anything stops the extract, and otherwise forgets the failures of the one before. */
    void conclude(String outcome) {
        Store store = context.lake().store();
        if (reasons.isEmpty()) {
            if (store.stat(path(name)).isPresent()) {
                store.delete(path(name));
            }
            return;
        }
        StringJoiner rows = new StringJoiner(" UNION ALL BY NAME ");
        if (!wholeFiles.isEmpty()) {
            rows.add("FROM (VALUES " + String.join(", ", wholeFiles)
                    + ") whole(file, line, \"column\", \"check\", value)");
        }
        if (!failures.isEmpty()) {
            rows.add("FROM " + Sql.parquet(failures));
        }
        Path all = context.temporaryFile("parquet");
        Duck.of(context).writeParquet(rows.toString(), all);
        store.replace(path(name), Io.get(() -> Files.readAllBytes(all)));
        throw Failure.refused(outcome + ":"
                + reasons.stream()
                        .limit(MOST_FILES_SHOWN)
                        .map(reason -> "\n  " + reason)
                        .collect(joining())
                + (reasons.size() > MOST_FILES_SHOWN
                        ? "\n  and " + Words.count(reasons.size() - MOST_FILES_SHOWN, "more file")
                        : "")
                + "\n  subak rejects " + name + " lists every failure");
    }
}
