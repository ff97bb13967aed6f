package subak.cli.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.cli.read.Explanations;
import subak.cli.table.Rows;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.MergedSource;
import subak.core.lake.Table;
import subak.core.plan.Causes;
import subak.core.plan.Dates;
import subak.core.plan.Planner;
import subak.core.project.FeatureSet;
import subak.core.project.Origin;
import subak.core.project.Project;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.Environment;
import subak.core.task.Logs;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;
import subak.core.task.RestateOption;
import subak.engine.bind.ProjectBinder;
import subak.extract.Extract;
import subak.extract.inbox.Checksums;
import subak.merge.MergeOptions;
import subak.merge.MergePartition;

/** Only the real extract and merge can tell which days a file changes, so both are run where they leave no trace. */
@Command(name = "plan", description = "Shows what a run would compute and why, and changes nothing.")
public final class PlanCommand extends ProjectCommand {
    @Mixin
    private DatesOptions datesOptions = new DatesOptions();

    @Mixin
    private RestateOption restate = new RestateOption();

    @Mixin
    private MergeOptions merge = new MergeOptions();

    @Mixin
    private TableOutput output = new TableOutput();

    /** A delivery that a run would merge; {@code in} is {@code inbox}, or {@code lake} if it has been taken. */
    private record Waiting(String source, int delivery, String file, String in) {}

    @Override
    protected void run(Context context) {
        Dates dates = datesOptions.dates();
        Manifest real = context.lake().head();
        context.report().add("waiting", List.of());
        Rows rows = new Rows("feature_set", "date", "state", "reason");
        try (Context rehearsal = rehearsal(context)) {
            ProjectBinder.bind(rehearsal);
            for (Source source : context.project().sources().values()) {
                Checksums.lend(context.lake().store(), rehearsal.lake().store(), source.name());
                boolean pulls = !(source.origin() instanceof Origin.Globs);
                if (pulls) {
                    output.note(context, source.name() + ": a run would pull first, which a plan does not.");
                }
                if ((pulls || Extract.run(rehearsal, source, dates))
                        && MergePartition.run(rehearsal, source, merge.acceptsChanges())) {
                    Manifest after = rehearsal.lake().head();
                    tellWaiting(context, source, real, after);
                    for (FeatureSet set : context.project().featureSetsOf(source)) {
                        plan(context, set, dates, after, rows);
                    }
                }
            }
            for (Failure failure : rehearsal.report().failures()) {
                context.report().fail(failure);
            }
        }
        output.print(context, rows);
    }

    private static Context rehearsal(Context context) {
        Path folder = context.temporaryFile("lake");
        Environment real = context.environment();
        Project project = context.project();
        Logs.quiet();
        return new Context(
                new Project(
                        project.folder(),
                        project.name(),
                        project.lake(),
                        project.zone(),
                        project.sources(),
                        project.lookups(),
                        project.featureSets(),
                        List.of(),
                        project.digest()),
                new Environment(
                        real.folder(),
                        real.variables(),
                        real.clock(),
                        real.out(),
                        real.err(),
                        real.interactive(),
                        store -> new RehearsalStore(real.wrapStore().apply(store), folder)),
                context.resources(),
                new Report());
    }

    private void tellWaiting(Context context, Source source, Manifest real, Manifest after) {
        String name = source.name();
        int merged = real.row(Table.SOURCES, name).map(MergedSource::through).orElse(0);
        int taken = real.rows(Table.DELIVERIES, name).size();
        List<Waiting> waiting = after.rows(Table.DELIVERIES, name).tailMap(merged, false).values().stream()
                .map(one -> new Waiting(name, one.number(), one.path(), one.number() > taken ? "inbox" : "lake"))
                .toList();
        context.report().add("waiting", waiting);
        for (String place : List.of("lake", "inbox")) {
            List<String> files = waiting.stream()
                    .filter(one -> one.in().equals(place))
                    .map(Waiting::file)
                    .toList();
            if (!files.isEmpty()) {
                output.note(
                        context,
                        name + ": would " + (place.equals("inbox") ? "take and merge " : "merge ")
                                + Words.count(files.size(), "delivery") + ": " + Words.some(files));
            }
        }
    }

    private void plan(Context context, FeatureSet set, Dates dates, Manifest manifest, Rows rows) {
        Explanations explanations = new Explanations(context.lake(), manifest);
        List<Planner.Due> due = new Planner(set, manifest).due(dates, restate.isSet(), context.now());
        for (Planner.Due one : due) {
            Optional<String> whyStale = manifest.row(Table.SNAPSHOTS, set.name(), one.day())
                    .map(snapshot -> Causes.of(set, one.day(), snapshot, manifest, manifest.number()))
                    .map(causes -> explanations.ofStale(set, causes));
            rows.add(
                    set.name(),
                    one.day(),
                    whyStale.isPresent() ? "stale" : "missing",
                    whyStale.orElse("never published"));
        }
        output.note(
                context,
                set.name() + ": would compute " + (due.isEmpty() ? "nothing" : Words.count(due.size(), "snapshot")));
    }
}
