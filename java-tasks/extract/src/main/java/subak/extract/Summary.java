package subak.extract;

import java.util.List;
import subak.core.Words;
import subak.core.task.Report;

/** Tells what an extract took. */
final class Summary {
    private static final int MOST_SHOWN = 10;

    private Summary() {}

    static void report(Report report, String source, List<Intake.Taken> taken, List<Arrivals.SkippedCopy> copies) {
        report.add("deliveries", taken);
        report.add("copies", copies);
        say(
                report,
                source + ": replayed ",
                taken.stream().filter(Intake.Taken::replayed).toList());
        say(
                report,
                source + ": took ",
                taken.stream().filter(each -> !each.replayed()).toList());
        saySome(
                report,
                taken.stream()
                        .flatMap(each -> each.findings().stream().map(finding -> "  " + each.path() + ": " + finding))
                        .toList());
        saySome(
                report,
                copies.stream()
                        .map(copy -> source + ": skipped " + copy.path() + ", a copy of " + copy.copyOf())
                        .toList());
    }

    private static void say(Report report, String start, List<Intake.Taken> taken) {
        if (taken.isEmpty()) {
            return;
        }
        long read = taken.stream().mapToLong(Intake.Taken::read).sum();
        long filtered = taken.stream().mapToLong(Intake.Taken::filtered).sum();
        long rejected = taken.stream().mapToLong(Intake.Taken::rejected).sum();
        report.say(start + (taken.size() == 1 ? taken.get(0).path() : Words.count(taken.size(), "delivery")) + " with "
                + Words.count(read, "row")
                + (filtered + rejected == 0
                        ? ""
                        : ": " + Words.number(read - filtered - rejected) + " accepted, " + Words.number(filtered)
                                + " filtered, " + Words.number(rejected) + " rejected"));
    }

    private static void saySome(Report report, List<String> lines) {
        lines.stream().limit(MOST_SHOWN).forEach(report::say);
        if (lines.size() > MOST_SHOWN) {
            report.say("  and " + Words.number(lines.size() - MOST_SHOWN) + " more, which --json lists");
        }
    }
}
