package subak.cli.maintain;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Lake;
import subak.core.lake.Manifest;
import subak.core.lake.Removal;
import subak.core.lake.Table;
import subak.core.lake.View;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;

@Command(name = "verify", description = "Checks every manifest, every file in use, and the plain view.")
public final class VerifyCommand extends ProjectCommand {
    private static final int MOST_SHOWN = 20;

    @Option(names = "--recompute", order = 1, description = "Also compute the snapshots afresh, and compare them.")
    private boolean recompute;

    @Option(names = "--repair", order = 2, description = "Make events/ and features/ anew if they are wrong.")
    private boolean repair;

    @Override
    protected void run(Context context) {
        Report report = context.report();
        report.add("problems", List.of());
        Inspector inspector = new Inspector(context);
        Manifest head = context.lake().head();
        report.put("manifest", head.number());
        if (found(report, inspector.manifests(head), Failure::refused, "Nothing else was checked")) {
            return;
        }
        List<DataFile> files = inspector.filesInUse(head);
        long bytes = files.stream().mapToLong(DataFile::bytes).sum();
        report.put("files", files.size());
        report.put("bytes", bytes);
        List<String> damage = inspector.files(files);
        boolean overtaken = Removal.of(context.lake().head()).manifest() > head.number();
        if (overtaken
                ? found(report, damage, Failure::retry, "A vacuum ran meanwhile; try again")
                : found(report, damage, Failure::refused, "Restore those files from a backup")) {
            return;
        }
        report.say("Sound: " + Words.count(head.number(), "manifest") + " and " + Words.count(files.size(), "file")
                + " (" + Words.bytes(bytes) + ").");
        checkView(context, inspector);
        if (recompute) {
            context.project().featureSets().values().forEach(set -> recompute(context, set, head));
        }
    }

    private void checkView(Context context, Inspector inspector) {
        Lake lake = context.lake();
        View view = new View(lake);
        Manifest head = lake.head();
        boolean behind = view.isBehind(head);
        List<String> wrong = inspector.view(head);
        if (repair && !wrong.isEmpty()) {
            view.rebuild();
            context.report().put("repaired", wrong);
            context.report().say("Repaired " + Words.count(wrong.size(), "file") + " of the view.");
            wrong = inspector.view(lake.lastSeen());
            behind = false;
        }
        if (wrong.isEmpty()) {
            context.report().say("The view is right.");
        } else if (behind || lake.head().number() > head.number()) {
            found(
                    context.report(),
                    wrong,
                    Failure::retry,
                    "A task is changing the view, or was stopped while it did; try again, or run subak verify --repair");
        } else {
            found(context.report(), wrong, Failure::refused, "subak verify --repair makes the view anew");
        }
    }

    private static void recompute(Context context, FeatureSet set, Manifest head) {
        Recomputation recomputation = new Recomputation(context, set, head);
        List<LocalDate> days = recomputation.comparable();
        int skipped = head.rows(Table.SNAPSHOTS, set.name()).size() - days.size();
        List<String> problems = recomputation.problems(days);
        context.report().add("recomputed", List.of(new Recomputed(set.name(), days.size(), problems.size(), skipped)));
        context.report()
                .say(set.name() + ": " + Words.number(days.size() - problems.size()) + " of "
                        + Words.count(days.size(), "snapshot") + " equal a fresh computation"
                        + (skipped == 0 ? "." : "; " + Words.number(skipped) + " stale or frozen, and not compared."));
        found(context.report(), problems, Failure::refused, "SQL that depends on the order of rows can cause this");
    }

    /** Reports the problems as one failure, and says whether there were any. */
    private static boolean found(Report report, List<String> problems, Function<String, Failure> kind, String cure) {
        if (!problems.isEmpty()) {
            report.add("problems", problems);
            report.fail(kind.apply(Words.count(problems.size(), "problem") + ":"
                    + problems.stream()
                            .limit(MOST_SHOWN)
                            .map(problem -> "\n  " + problem)
                            .collect(joining())
                    + (problems.size() > MOST_SHOWN ? "\n  and more; --json lists them all" : "") + "\n" + cure));
        }
        return !problems.isEmpty();
    }

    private record Recomputed(String featureSet, int compared, int different, int skipped) {}
}
