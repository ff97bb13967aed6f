package subak.validate;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import subak.core.lake.Lake;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.lake.Waiver;
import subak.core.plan.Finding;
import subak.core.project.FeatureSet;
import subak.core.project.Source;

/** Stops a dead feed from publishing features that only shrink. */
final class FreshnessGate {
    private final FeatureSet set;
    private final Source.Freshness limits;
    private final @Nullable Instant newest;

    /** The candidates were computed from {@code basis}, so events that came after it do not make them fresh. */
    FreshnessGate(FeatureSet set, Lake lake, long basis) {
        this.set = set;
        this.limits = set.source().freshness();
        Map.Entry<LocalDate, Partition> last = limits.warnAfter() == null && limits.errorAfter() == null
                ? null
                : lake.manifest(basis)
                        .rows(Table.PARTITIONS, set.source().name())
                        .lastEntry();
        this.newest = last == null ? null : last.getValue().newest();
    }

    Optional<Finding> judge(LocalDate day, List<String> waived) {
        if (isPast(day, limits.errorAfter())) {
            return Optional.of(finding(
                    waived.contains(Waiver.FRESHNESS) ? Finding.Outcome.WAIVED : Finding.Outcome.FAILED,
                    "error_after"));
        }
        return isPast(day, limits.warnAfter())
                ? Optional.of(finding(Finding.Outcome.WARNED, "warn_after"))
                : Optional.empty();
    }

    private boolean isPast(LocalDate day, @Nullable Duration limit) {
        return limit != null && (newest == null || set.calendar().end(day).isAfter(newest.plus(limit)));
    }

    private Finding finding(Finding.Outcome outcome, String limit) {
        String source = set.source().name();
        String message = newest == null
                ? source + " has no events"
                : "the day ends more than " + limit + " past the newest event of " + source + ", at "
                        + newest.atZone(set.source().dayZone()).toOffsetDateTime();
        return new Finding(Waiver.FRESHNESS, "", outcome, 0, message);
    }
}
