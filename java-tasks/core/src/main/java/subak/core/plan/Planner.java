package subak.core.plan;

import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.Partition;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.project.FeatureSet;

/** Decides which snapshots of a feature set are due, from one manifest alone. */
public final class Planner {
    private static final int MOST_UNSTATED_DAYS = 3660;

    private final FeatureSet set;
    private final String meaning;
    private final Fingerprints fingerprints;
    private final NavigableMap<LocalDate, Partition> partitions;
    private final NavigableMap<LocalDate, Snapshot> snapshots;

    /** A snapshot to compute. */
    public record Due(LocalDate day, String fingerprint) {}

    public Planner(FeatureSet set, Manifest manifest) {
        this.set = set;
        this.meaning = set.meaning();
        this.fingerprints = new Fingerprints(set, manifest);
        this.partitions = manifest.rows(Table.PARTITIONS, set.source().name());
        this.snapshots = manifest.rows(Table.SNAPSHOTS, set.name());
    }

    /** The selected snapshots that are missing or stale, and every other published one that is stale, in order of day. */
    public List<Due> due(Dates dates, boolean restate, Instant now) {
        Set<LocalDate> selected = new HashSet<>(selected(dates, now));
        SortedSet<LocalDate> days = new TreeSet<>(selected);
        days.addAll(snapshots.keySet());
        List<Due> due = new ArrayList<>();
        for (LocalDate day : days) {
            boolean held = isFrozen(day) && !(restate && selected.contains(day));
            if (!held && !isCurrent(day)) {
                due.add(new Due(day, fingerprints.of(day)));
            }
        }
        return due;
    }

    /** The selected days that have no snapshot. */
    public List<LocalDate> unpublished(Dates dates, Instant now) {
        return selected(dates, now).stream()
                .filter(day -> !snapshots.containsKey(day))
                .toList();
    }

    /** The published snapshots that the next run would compute again. */
    public List<LocalDate> stale() {
        return snapshots.keySet().stream()
                .filter(day -> !isFrozen(day) && !isCurrent(day))
                .toList();
    }

    /** Whether a listed snapshot is still worth publishing, whatever other runs have published since it was listed. */
    public boolean awaits(Workbench.Listing listing, Due due) {
        Snapshot snapshot = snapshots.get(due.day());
        return snapshot == null
                || !(snapshot.fingerprint().equals(due.fingerprint())
                        || snapshot.basis() > listing.basis()
                        || isCurrent(due.day())
                        || (isFrozen(due.day()) && !listing.restate()));
    }

    public boolean isCurrent(LocalDate day) {
        Snapshot snapshot = snapshots.get(day);
        return snapshot != null && snapshot.fingerprint().equals(fingerprints.of(day));
    }

    /** Whether the snapshot is published and stays as it is when late data comes. */
    public boolean isFrozen(LocalDate day) {
        Snapshot snapshot = snapshots.get(day);
        return set.frozen() && snapshot != null && snapshot.definition().equals(meaning);
    }

    public List<LocalDate> selected(Dates dates, Instant now) {
        if (!dates.equals(Dates.UNSTATED)) {
            return dates.named(set.calendar(), now);
        }
        if (partitions.isEmpty()) {
            return List.of();
        }
        LocalDate first = set.start() == null ? partitions.firstKey() : set.start();
        LocalDate last =
                Collections.min(List.of(partitions.lastKey(), set.calendar().lastClosed(now)));
        long count = ChronoUnit.DAYS.between(first, last) + 1;
        if (count > MOST_UNSTATED_DAYS) {
            throw Failure.refused(set.name() + " would get " + Words.count(count, "snapshot") + ", from " + first
                    + " to " + last
                    + ", and a run with no dates makes at most " + Words.number(MOST_UNSTATED_DAYS) + ". The events of "
                    + set.source().name() + " run from " + partitions.firstKey() + " to " + partitions.lastKey()
                    + ". Correct the outlying event, set start, or give --from and --to");
        }
        return count <= 0 ? List.of() : first.datesUntil(last.plusDays(1)).toList();
    }
}
