package subak.cli.monitor;

import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.cli.table.Rows;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.lake.RunLog;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

@Command(name = "runs", description = "Lists the runs of each task, newest first.")
public final class RunsCommand extends ProjectCommand {
    @Option(names = "--limit", paramLabel = "N", order = 1, description = "How many to list. Default: 50.")
    private int limit = 50;

    @Option(names = "--failed", order = 2, description = "Only those that failed or were killed.")
    private boolean failed;

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    protected void run(Context context) {
        if (limit < 1) {
            throw Failure.usage("--limit needs a number from 1 up");
        }
        context.lake().head();
        Rows rows = new Rows("started", "task", "dataset", "dates", "status", "seconds", "rows", "manifest", "error");
        for (RunLog.Run run : RecentRuns.read(context, limit, run -> !failed || run.hasFailed())) {
            rows.add(
                    run.started().truncatedTo(ChronoUnit.SECONDS),
                    run.task(),
                    run.dataset(),
                    run.dates().isEmpty() ? null : run.dates(),
                    run.status(),
                    BigDecimal.valueOf(run.millis(), 3),
                    run.rows(),
                    run.manifest(),
                    run.error());
        }
        output.print(context, rows);
    }
}
