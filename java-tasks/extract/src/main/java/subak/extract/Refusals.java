package subak.extract;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

    Refusals(Context context, String name) {
        this.context = context;
        this.name = name;
    }

    /** Where the lake keeps the failures of a source's or lookup's last extract, if that was refused. */
    public static String path(String name) {
        return Layout.WORK + "/_rejects/" + name + ".parquet";
    }

    void add(String reason) {
        reasons.add(reason);
    }

    /** @param setting names the allowance in a message; null if there is no such setting */
    void weigh(String path, Judgement judgement, Allowance allowance, @Nullable String setting) {
        Judgement.Tally tally = judgement.tally();
        boolean tooMany = !allowance.allows(tally.rejected(), tally.read());
        if (judgement.failures() != null) {
            failures.add(judgement.failures());
        }
        if (tooMany || judgement.failsAsWhole()) {
            String counts = Words.number(tally.rejected()) + " of " + Words.count(tally.read(), "row") + " rejected"
                    + (setting == null ? "" : ", and " + setting + " is " + allowance);
            add(path + ":" + (tooMany ? " " + counts : "")
                    + judgement.findings().stream().map(line -> "\n    " + line).collect(joining()));
        }
    }

    /** Throws if anything stops the extract, and otherwise forgets the failures of the one before. */
    void conclude(String outcome) {
        Store store = context.lake().store();
        if (reasons.isEmpty() || failures.isEmpty()) {
            if (store.stat(path(name)).isPresent()) {
                store.delete(path(name));
            }
        } else {
            Path all = context.temporaryFile("parquet");
            Duck.of(context).writeParquet("FROM " + Sql.parquet(failures), all);
            store.replace(path(name), Io.get(() -> Files.readAllBytes(all)));
        }
        if (!reasons.isEmpty()) {
            throw Failure.refused(outcome + ":"
                    + reasons.stream()
                            .limit(MOST_FILES_SHOWN)
                            .map(reason -> "\n  " + reason)
                            .collect(joining())
                    + (reasons.size() > MOST_FILES_SHOWN
                            ? "\n  and " + Words.count(reasons.size() - MOST_FILES_SHOWN, "more file")
                            : "")
                    + (failures.isEmpty() ? "" : "\n  subak rejects " + name + " lists every failure"));
        }
    }
}
