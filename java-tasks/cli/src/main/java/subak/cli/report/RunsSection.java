package subak.cli.report;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import subak.cli.monitor.Level;
import subak.core.lake.RunLog;

/** The recent runs, given newest first, and how long they took. */
record RunsSection(List<RunLog.Run> runs, ZoneId zone) {
    private static final int MOST_BARS = 100;

    Section make() {
        long failed = runs.stream().filter(RunLog.Run::hasFailed).count();
        return new Section(
                "Recent",
                "runs",
                List.of(
                        Section.Figure.count("shown", runs.size()),
                        Section.Figure.faults("failed", failed, Level.WARN)),
                runs.isEmpty() ? List.of(Panel.note("Runs", "None yet.")) : List.of(times(), byTask()));
    }

    private Panel times() {
        Grid table = Grid.of(
                Grid.text("Started"),
                Grid.text("Task"),
                Grid.text("Status"),
                Grid.number("Time"),
                Grid.number("Rows"),
                Grid.text("Error"));
        List<Bars.Value> values = new ArrayList<>();
        for (RunLog.Run run : runs) {
            String started = Figures.time(run.started(), zone);
            String time = Figures.seconds(run.millis());
            Level level = run.hasFailed() ? Level.ERROR : Level.OK;
            table.add(
                    Grid.text(started),
                    Grid.text(name(run)),
                    Grid.state(run.status(), level),
                    Grid.number(time),
                    Grid.count(run.rows()),
                    Grid.prose(run.error()));
            if (values.size() < MOST_BARS) {
                values.add(
                        0, new Bars.Value(started, (double) Math.max(1, run.millis()), time + ", " + name(run), level));
            }
        }
        return Panel.chart("Time of each run", "One bar a task. Those that failed are red.", Bars.of(values), table);
    }

    private Panel byTask() {
        Grid table = Grid.of(
                Grid.text("Task"),
                Grid.text("Last"),
                Grid.number("Failed"),
                Grid.number("Median"),
                Grid.number("Longest"));
        runs.stream()
                .collect(Collectors.groupingBy(RunsSection::name, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, same) -> {
                    long[] millis =
                            same.stream().mapToLong(RunLog.Run::millis).sorted().toArray();
                    RunLog.Run last = same.get(0);
                    table.add(
                            Grid.text(name),
                            Grid.state(last.status(), last.hasFailed() ? Level.ERROR : Level.OK),
                            Grid.number(
                                    same.stream().filter(RunLog.Run::hasFailed).count() + " of " + same.size()),
                            Grid.number(Figures.seconds(millis[millis.length / 2])),
                            Grid.number(Figures.seconds(millis[millis.length - 1])));
                });
        return Panel.table("By task", "The task that ran last comes first.", table);
    }

    private static String name(RunLog.Run run) {
        return run.task() + " " + run.dataset();
    }
}
