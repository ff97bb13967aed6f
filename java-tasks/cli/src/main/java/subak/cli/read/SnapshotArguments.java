package subak.cli.read;

import java.time.LocalDate;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.task.Report;

/** The arguments that name one snapshot. */
final class SnapshotArguments {
    @Parameters(paramLabel = "F", description = "The feature set.")
    String set = "";

    @Option(
            names = "--date",
            paramLabel = "D",
            order = 10,
            description = "The snapshot's day. Default: latest, the newest that is published.")
    private String date = Datasets.LATEST;

    /** The day, which the command's result then names with the set. */
    LocalDate day(Datasets datasets, Report report) {
        LocalDate day = datasets.snapshotDay(set, date);
        report.put("feature_set", set);
        report.put("date", day);
        return day;
    }
}
