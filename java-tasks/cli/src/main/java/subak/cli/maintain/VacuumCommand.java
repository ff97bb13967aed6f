package subak.cli.maintain;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import subak.core.Failure;
import subak.core.Words;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;

@Command(
        name = "vacuum",
        description = "Removes the files that nothing needs. Every snapshot version and every delivery stays.")
public final class VacuumCommand extends ProjectCommand {
    @Option(
            names = "--keep-days",
            paramLabel = "N",
            order = 1,
            description = "How long a file stays after it falls out of use. Default: 7.")
    private int keepDays = 7;

    @Option(names = "--dry-run", order = 2, description = "List what would go, and change nothing.")
    private boolean dryRun;

    @Override
    protected void run(Context context) {
        if (keepDays < 0) {
            throw Failure.usage("--keep-days needs a number from 0 up");
        }
        Vacuum vacuum = new Vacuum(context, Duration.ofDays(keepDays));
        if (!dryRun) {
            vacuum.carryOut();
        }
        List<Vacuum.Item> items = vacuum.items();
        long bytes = items.stream().mapToLong(Vacuum.Item::bytes).sum();
        Report report = context.report();
        report.put("dry_run", dryRun);
        report.put("bytes", bytes);
        report.add("removed", items);
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Vacuum.Item item : items) {
            counts.merge(item.kind(), 1L, Long::sum);
            if (dryRun) {
                report.say(item.location());
            }
        }
        StringJoiner summary =
                new StringJoiner(", ", dryRun ? "Would remove " : "Removed ", " (" + Words.bytes(bytes) + ").");
        counts.forEach((kind, count) -> summary.add(Words.count(count, kind)));
        report.say(summary.setEmptyValue("Nothing to remove.").toString());
    }
}
