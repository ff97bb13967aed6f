package subak.core.plan;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import subak.core.Digest;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Layout;
import subak.core.project.Check;
import subak.core.project.FeatureSet;

/**
 * What validate hands to publish-manifest for one run's DATES. It carries its own listing, so that a rival's newer one
 * takes nothing away from it.
 *
 * @param checks the {@link #checksOf} the set as it was judged
 */
public record Sheet(String id, Workbench.Listing listing, String checks, List<Verdict> verdicts) {
    private static final int MOST_SHOWN = 20;

    /** Changes when the project file asks something else of the same snapshot. */
    public static String checksOf(FeatureSet set) {
        return Digest.of(
                set.checks().stream().map(Check::meaning).toList(),
                set.source().freshness().warnAfter(),
                set.source().freshness().errorAfter());
    }

    /** A line for each finding with this outcome, up to a screenful. */
    public static List<String> lines(List<Verdict> verdicts, Finding.Outcome outcome) {
        List<String> all = verdicts.stream()
                .flatMap(verdict -> verdict.findings().stream()
                        .filter(finding -> finding.outcome() == outcome)
                        .map(finding -> verdict.due().day() + " " + finding.describe()))
                .toList();
        List<String> shown = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_SHOWN)));
        if (all.size() > MOST_SHOWN) {
            shown.add("and " + Words.number(all.size() - MOST_SHOWN) + " more");
        }
        return shown;
    }

    /** Refuses the whole set if any of these verdicts failed. */
    public static void requirePassed(Workbench bench, List<Verdict> verdicts) {
        List<LocalDate> failed = verdicts.stream()
                .filter(verdict -> !verdict.passed())
                .map(verdict -> verdict.due().day())
                .toList();
        if (!failed.isEmpty()) {
            throw Failure.refused(bench.featureSet() + " failed its checks on " + Words.days(failed)
                    + ", so this run publishes none of its snapshots:\n  "
                    + String.join("\n  ", lines(verdicts, Finding.Outcome.FAILED))
                    + "\nEvery failure is recorded under "
                    + bench.store().location(Layout.WORK + "/" + bench.featureSet())
                    + ". Correct the data or the check, or allow it with subak waive " + bench.featureSet()
                    + " --date D --check NAME; then run validate again");
        }
    }
}
