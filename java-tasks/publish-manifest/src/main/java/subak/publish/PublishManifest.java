package subak.publish;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import subak.core.Failure;
import subak.core.Parallel;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.core.lake.View;
import subak.core.lake.Waiver;
import subak.core.plan.Dates;
import subak.core.plan.Planner;
import subak.core.plan.Sheet;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.project.FeatureSet;
import subak.core.task.Context;

/** Publishes the validated candidates in one commit. */
public final class PublishManifest {
    static final String TASK = "publish-manifest";

    private final Context context;
    private final FeatureSet set;
    private final Dates dates;
    private final Workbench bench;
    private final Announcer announcer;

    private PublishManifest(Context context, FeatureSet set, Dates dates, long reportAfter) {
        this.context = context;
        this.set = set;
        this.dates = dates;
        this.bench = new Workbench(context.lake().store(), set.name());
        this.announcer = new Announcer(context, set, dates, reportAfter);
    }

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, FeatureSet set, Dates dates) {
        return run(context, set, dates, Long.MAX_VALUE);
    }

    static boolean run(Context context, FeatureSet set, Dates dates, long reportAfter) {
        context.report().add("published", List.of());
        context.report().add("stale", List.of());
        PublishManifest task = new PublishManifest(context, set, dates, reportAfter);
        boolean succeeded = context.attempt(TASK, set.name(), dates, task::publish);
        // Airflow reads the result of a task only if it succeeded.
        if (succeeded) {
            task.announcer.markReported();
        }
        return succeeded;
    }

    private long publish() {
        Optional<Sheet> sheet = bench.unusedSheet(dates)
                .filter(found -> found.listing().meaning().equals(set.meaning()));
        Planner planner = new Planner(set, context.lake().head());
        Publication publication = new Publication(set);
        try {
            if (sheet.isPresent()) {
                commit(sheet.get(), planner, publication);
            } else {
                requireNothingLeft(planner);
            }
        } finally {
            // Today's failure is no reason to keep back the news of yesterday's publication.
            new View(context.lake()).refresh();
            announcer.notifyWebhooks();
        }
        long rows = announcer.announce(publication);
        sheet.ifPresent(used -> bench.markUsed(dates, used));
        return rows;
    }

    private void commit(Sheet sheet, Planner planner, Publication publication) {
        List<Verdict> waiting = sheet.verdicts().stream()
                .filter(verdict -> planner.awaits(sheet.listing(), verdict.due()))
                .toList();
        if (waiting.isEmpty()) {
            return;
        }
        if (!sheet.checks().equals(Sheet.checksOf(set))) {
            throw notValidated("was validated under other checks");
        }
        if (waiting.stream()
                .anyMatch(verdict -> verdict.restsOnWaiverOutside(Waiver.of(
                        context.lake().lastSeen(), set.name(), verdict.due().day())))) {
            throw notValidated("passed under a waiver that has been taken back");
        }
        Sheet.requirePassed(bench, waiting);
        Definition definition = requireNonNull(sheet.listing().definition());
        Parallel.forEach(
                context.resources().threads(),
                waiting,
                verdict -> verdict.files()
                        .forEach(file -> Footers.requireColumns(
                                bench.footer(verdict.due(), file),
                                definition,
                                bench.store().location(file.path()))));
        context.lake().commit(TASK, (base, commit) -> {
            publication.write(sheet.listing(), waiting, base, commit);
            announcer.prepare(publication, commit);
        });
    }

    private void requireNothingLeft(Planner planner) {
        Optional<Workbench.Listing> found =
                bench.listing(dates).filter(listing -> listing.meaning().equals(set.meaning()));
        boolean left = found.map(listing -> listing.due().stream().anyMatch(due -> planner.awaits(listing, due)))
                .orElseGet(() -> !planner.due(dates, false, context.now()).isEmpty());
        if (left) {
            throw notValidated("has snapshots with no verdict");
        }
        // What has only turned stale since is reported instead: a rival's merge does that, and no retry of this task
        // undoes it.
        List<LocalDate> missing = planner.unpublished(dates, context.now());
        if (!missing.isEmpty()) {
            throw Failure.retry(set.name() + " has no verdict for " + Words.days(missing) + "; run compute-features"
                    + dates.arguments() + " and validate" + dates.arguments() + " first");
        }
    }

    private Failure notValidated(String reason) {
        return Failure.retry(set.name() + " " + reason + "; run validate" + dates.arguments() + " first");
    }
}
