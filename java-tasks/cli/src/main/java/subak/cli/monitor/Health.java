package subak.cli.monitor;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import subak.cli.table.Values;
import subak.core.Exit;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.RunLog;
import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.project.Project;
import subak.core.project.Source;
import subak.core.task.Context;

/**
 * The state of a project's lake, found without opening DuckDB.
 *
 * @param runs the most recent, newest first
 * @param problems the most serious first
 */
public record Health(
        Manifest manifest,
        List<SourceHealth> sources,
        List<SetHealth> featureSets,
        List<RunLog.Run> runs,
        List<Problem> problems) {
    private static final int RUNS_READ = 300;

    public static Health of(Context context) {
        Manifest manifest = context.lake().head();
        Project project = context.project();
        List<RunLog.Run> runs = RecentRuns.read(context, RUNS_READ, run -> true);
        List<Problem> problems = new ArrayList<>(standingFailures(project, runs));
        List<SourceHealth> sources = new ArrayList<>();
        for (Source source : project.sources().values()) {
            sources.add(SourceHealth.of(context, source, manifest, problems));
        }
        List<SetHealth> sets = new ArrayList<>();
        for (FeatureSet set : project.featureSets().values()) {
            sets.add(SetHealth.of(context, set, manifest, problems));
        }
        problems.sort(Comparator.comparing(Problem::level).reversed());
        return new Health(manifest, sources, sets, runs, problems);
    }

    public Level level() {
        return problems.isEmpty() ? Level.OK : problems.get(0).level();
    }

    public String verdict() {
        return problems.isEmpty() ? "all is well" : Words.count(problems.size(), "problem");
    }

    /** The runs that failed and were the last of their task on their dataset. */
    private static List<Problem> standingFailures(Project project, List<RunLog.Run> runs) {
        Set<List<String>> seen = new HashSet<>();
        return runs.stream()
                .filter(run -> project.sources().containsKey(run.dataset())
                        || project.featureSets().containsKey(run.dataset()))
                .filter(run -> seen.add(List.of(run.task(), run.dataset())))
                .filter(RunLog.Run::hasFailed)
                .map(run -> problem(run, project))
                .toList();
    }

    private static Problem problem(RunLog.Run run, Project project) {
        String started =
                run.task() + " of " + Values.time(run.started().truncatedTo(ChronoUnit.SECONDS), project.zone());
        String again = "subak run" + Dates.arguments(run.dates());
        if (run.status().equals(RunLog.KILLED)) {
            return new Problem(Level.ERROR, run.dataset(), "killed", started + " was killed before it ended", again);
        }
        boolean refusedFiles = run.task().equals("extract") && run.status().equals(Exit.REFUSED.status());
        return new Problem(
                Level.ERROR,
                run.dataset(),
                refusedFiles ? "refused" : "failed",
                started + (refusedFiles ? " refused its input: " : " failed: ") + run.error(),
                refusedFiles ? "subak rejects " + run.dataset() + "; " + again : again);
    }
}
