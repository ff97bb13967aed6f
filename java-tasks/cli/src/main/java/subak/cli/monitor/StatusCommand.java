package subak.cli.monitor;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import picocli.CommandLine.Command;
import subak.cli.table.Values;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.RunLog;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;

@Command(
        name = "status",
        description = "Shows freshness, missing and stale snapshots, and failures, with the command that fixes each.")
public final class StatusCommand extends ProjectCommand {
    @Override
    protected void run(Context context) {
        Health health = Health.of(context);
        Report report = context.report();
        Instant now = context.now();
        Optional<RunLog.Run> lastRun = health.runs().stream().findFirst();
        Optional<RunLog.Run> lastFailure =
                health.runs().stream().filter(RunLog.Run::hasFailed).findFirst();
        report.put("manifest", health.manifest().number());
        report.put("health", health.level());
        lastRun.ifPresent(run -> report.put("last_run", run));
        lastFailure.ifPresent(run -> report.put("last_failure", run));
        report.add("sources", health.sources());
        report.add("feature_sets", health.featureSets());
        report.add("problems", health.problems());

        report.say(context.project().name() + ": "
                + health.verdict()
                + ", at manifest " + health.manifest().number());
        health.sources()
                .forEach(source -> report.say(line(source, context.project().zone())));
        health.featureSets().forEach(set -> report.say(line(set)));
        report.say("  last run: " + lastRun.map(run -> words(run, now)).orElse("none"));
        lastFailure.ifPresent(run -> report.say("  last failure: " + words(run, now)));
        health.problems().forEach(problem -> say(problem, report));

        health.problems().stream()
                .filter(problem -> problem.kind().equals("freshness") && problem.level() == Level.ERROR)
                .forEach(problem -> report.fail(Failure.refused(problem.dataset() + ": " + problem.message())));
        new StaleAlarm(context, health).sound();
    }

    private static void say(Problem problem, Report report) {
        report.say("");
        report.say(Words.visibleLines(problem.level().name() + " " + problem.dataset() + ": " + problem.message())
                .replace("\n", "\n  "));
        report.say("  fix: " + problem.fix());
    }

    private static String line(SourceHealth source, ZoneId zone) {
        Instant newest = source.newestEvent();
        String events = newest == null
                ? "no events"
                : Words.count(source.rows(), "row") + " on " + Words.count(source.days(), "day") + ", newest "
                        + Values.time(newest, zone) + " (" + source.age() + ")";
        return "  source " + source.name() + ": " + events
                + (source.rejectedRows() == 0 ? "" : ", " + Words.count(source.rejectedRows(), "row") + " set aside")
                + (source.inInbox() == 0 ? "" : ", " + Words.count(source.inInbox(), "new file") + " in the inbox");
    }

    private static String line(SetHealth set) {
        return "  feature set " + set.name() + ": " + Words.count(set.snapshots(), "snapshot")
                + (set.newest() == null ? "" : ", newest " + set.newest())
                + (set.restated() == 0 ? "" : ", " + Words.number(set.restated()) + " restated")
                + (set.frozen().isEmpty() ? "" : ", frozen before late data on " + Words.someDays(set.frozen()));
    }

    private static String words(RunLog.Run run, Instant now) {
        return run.task() + " " + run.dataset() + ", " + run.status() + ", started "
                + Words.duration(Duration.between(run.started(), now).abs()) + " ago";
    }
}
