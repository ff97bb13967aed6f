package subak.validate;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.plan.Dates;
import subak.core.plan.Finding;
import subak.core.plan.Planner;
import subak.core.plan.Sheet;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.core.task.Progress;
import subak.core.task.Report;

/** Judges the computed candidates by their checks. */
public final class Validate {
    private static final Logger LOG = LoggerFactory.getLogger(Validate.class);

    private Validate() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Dates dates) {
        context.report().add("checks", List.of());
        return context.attempt("validate", set.name(), dates, () -> validate(context, set, dates));
    }

    private static long validate(Context context, FeatureSet set, Dates dates) {
        Workbench bench = new Workbench(context.lake().store(), set.name());
        Optional<Workbench.Listing> found =
                bench.listing(dates).filter(listing -> listing.meaning().equals(set.meaning()));
        Manifest head = context.lake().head();
        Planner planner = new Planner(set, head);
        if (found.isEmpty()) {
            if (planner.due(dates, false, context.now()).isEmpty()) {
                return 0;
            }
            throw notComputed(set, dates, "has not been computed under its present definition");
        }
        Workbench.Listing listing = found.get();
        List<Planner.Due> due = listing.due().stream()
                .filter(each -> planner.awaits(listing, each))
                .toList();
        // The same dates, such as latest, may have come to mean other days since that listing was finished.
        List<LocalDate> missing = due.isEmpty() ? planner.unpublished(dates, context.now()) : List.of();
        if (!missing.isEmpty()) {
            throw notComputed(set, dates, "has no candidate for " + Words.days(missing));
        }
        int threads = context.resources().threads();
        List<Judge.Subject> subjects = Parallel.map(
                threads,
                due,
                each -> new Judge.Subject(
                        each,
                        bench.files(each, listing.shards())
                                .orElseThrow(() -> notComputed(
                                        set, dates, "lacks a candidate, or a shard of one, for " + each.day()))));
        List<Verdict> verdicts = subjects.isEmpty()
                ? List.of()
                : judge(context, new Judge(context, set, head, listing, subjects), subjects);
        bench.putSheet(dates, new Sheet(UUID.randomUUID().toString(), listing, Sheet.checksOf(set), verdicts));
        report(context.report(), set, verdicts);
        Sheet.requirePassed(bench, verdicts);
        return verdicts.stream()
                .mapToLong(verdict -> DataFile.rows(verdict.files()))
                .sum();
    }

    private static List<Verdict> judge(Context context, Judge judge, List<Judge.Subject> subjects) {
        try (Progress progress = context.progress("validate", subjects.size())) {
            return Parallel.map(context.resources().threads(), subjects, subject -> {
                Verdict verdict = judge.verdict(subject);
                progress.step();
                return verdict;
            });
        }
    }

    private static void report(Report report, FeatureSet set, List<Verdict> verdicts) {
        for (Verdict verdict : verdicts) {
            report.add(
                    "checks",
                    verdict.findings().stream()
                            .map(finding -> new Result(set.name(), verdict.due().day(), finding))
                            .toList());
        }
        for (Finding.Outcome outcome :
                List.of(Finding.Outcome.WARNED, Finding.Outcome.TOLERATED, Finding.Outcome.WAIVED)) {
            Sheet.lines(verdicts, outcome).forEach(line -> report.say(set.name() + ": " + outcome + ": " + line));
        }
        Sheet.lines(verdicts, Finding.Outcome.SKIPPED).forEach(line -> LOG.info("skipped: {}", line));
    }

    private static Failure notComputed(FeatureSet set, Dates dates, String reason) {
        return Failure.retry(set.name() + " " + reason + "; run compute-features" + dates.arguments() + " first");
    }

    private record Result(
            String featureSet,
            LocalDate date,
            @com.fasterxml.jackson.annotation.JsonUnwrapped Finding finding) {}
}
