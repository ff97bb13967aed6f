package subak.core.plan;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import subak.core.lake.DataFile;

/**
 * What validate found of one candidate.
 *
 * @param grounds a digest of the files, the checks, the waivers and all else that the findings rest on
 * @param findings one for each check that did not simply hold
 * @param failingRows the path of a Parquet file with a row for each entity and check that it failed
 * @param change absent if the candidate failed
 */
public record Verdict(
        Planner.Due due,
        List<DataFile> files,
        String grounds,
        Instant judgedAt,
        List<Finding> findings,
        @Nullable String failingRows,
        @Nullable Change change) {

    /**
     * How a candidate differs from a published version.
     *
     * @param version the one that it was compared with; zero if there was none
     * @param same whether columns, types and values are all equal
     * @param sample a few of the changed entities
     */
    public record Change(int version, boolean same, long entities, List<String> sample) {}

    public boolean restsOnWaiverOutside(List<String> waived) {
        return findings.stream()
                .anyMatch(finding -> finding.outcome() == Finding.Outcome.WAIVED && !waived.contains(finding.check()));
    }

    public boolean passed() {
        return findings.stream().noneMatch(finding -> finding.outcome() == Finding.Outcome.FAILED);
    }
}
