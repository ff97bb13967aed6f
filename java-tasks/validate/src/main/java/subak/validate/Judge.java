package subak.validate;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.Digest;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.lake.Waiver;
import subak.core.plan.Finding;
import subak.core.plan.Fingerprints;
import subak.core.plan.Planner;
import subak.core.plan.Sheet;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.project.Check;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.engine.RowDigests;
import subak.engine.SqlFailure;

/** Gives the verdicts on one listing's candidates. Several threads may ask at once. */
final class Judge {
    private final Context context;
    private final FeatureSet set;
    private final Manifest head;
    private final Definition definition;
    private final Workbench bench;
    private final Map<LocalDate, List<DataFile>> listed = new HashMap<>();
    private final FreshnessGate freshness;
    private final String sharedGrounds;

    /** A candidate with all its shards. */
    record Subject(Planner.Due due, List<DataFile> files) {}

    Judge(Context context, FeatureSet set, Manifest head, Workbench.Listing listing, List<Subject> subjects) {
        this.context = context;
        this.set = set;
        this.head = head;
        this.definition = requireNonNull(listing.definition());
        this.bench = new Workbench(context.lake().store(), set.name());
        this.freshness = new FreshnessGate(set, context.lake(), listing.basis());
        subjects.forEach(subject -> listed.put(subject.due().day(), subject.files()));
        List<String> lookups = set.checks().stream()
                .filter(check -> check.kind() == Check.Kind.REFERENCES)
                .map(check -> check.arguments().get(0))
                .map(name -> head.row(Table.LOOKUPS, name)
                        .orElseThrow(() ->
                                Failure.retry("the lookup " + name + " is not in the lake yet; run extract first"))
                        .file()
                        .sha256())
                .toList();
        this.sharedGrounds = Digest.of(Sheet.checksOf(set), lookups);
    }

    Verdict verdict(Subject subject) {
        LocalDate day = subject.due().day();
        List<String> waived = Waiver.of(head, set.name(), day);
        Optional<SnapshotFiles> dayBefore = dayBefore(day);
        Optional<Finding> tooOld = freshness.judge(day, waived);
        Snapshot.Version current = head.row(Table.SNAPSHOTS, set.name(), day)
                .map(Snapshot::current)
                .orElse(null);
        String grounds = Digest.of(
                sharedGrounds,
                subject.files().stream().map(DataFile::path).toList(),
                waived,
                dayBefore.map(SnapshotFiles::checksums).orElse(null),
                tooOld.map(Finding::describe).orElse(null),
                current == null ? 0 : current.number());
        Optional<Verdict> earlier = bench.verdict(day);
        if (earlier.isPresent()
                && earlier.get().passed()
                && earlier.get().grounds().equals(grounds)) {
            return earlier.get();
        }
        SnapshotFiles candidate = new SnapshotFiles(subject.files(), definition);
        Statistics statistics = new Statistics(subject.files().stream()
                .map(file -> bench.footer(subject.due(), file))
                .toList());
        Inspection inspection = new Inspection(context, candidate, day, waived);
        try {
            inspection.run(new Probes(context, set, head, candidate, statistics, dayBefore.orElse(null)).all());
        } catch (SqlFailure e) {
            throw e.exit() == Exit.REFUSED
                    ? Failure.refused(
                            "the checks of " + set.name() + " could not be made on " + day + ": " + e.getMessage())
                    : e;
        }
        List<Finding> findings =
                Stream.concat(tooOld.stream(), inspection.findings().stream()).toList();
        boolean failed = findings.stream().anyMatch(finding -> finding.outcome() == Finding.Outcome.FAILED);
        Verdict verdict = new Verdict(
                subject.due(),
                subject.files(),
                grounds,
                context.now(),
                findings,
                inspection
                        .failingRows()
                        .map(file -> bench.addFailingRows(day, file))
                        .orElse(null),
                failed ? null : change(current, candidate));
        bench.putVerdict(verdict);
        earlier.map(Verdict::failingRows).ifPresent(bench.store()::delete);
        return verdict;
    }

    private Verdict.Change change(Snapshot.@Nullable Version current, SnapshotFiles candidate) {
        return current == null
                ? new Verdict.Change(0, false, candidate.rows(), List.of())
                : Comparison.of(
                        context,
                        new RowDigests(context.lake().store(), set.name()),
                        current.number(),
                        published(current),
                        candidate);
    }

    /** Its candidate, else its version; nothing if no check looks at it. */
    private Optional<SnapshotFiles> dayBefore(LocalDate day) {
        if (set.checks().stream().noneMatch(check -> check.kind().scope() == Check.Scope.DAY_BEFORE)) {
            return Optional.empty();
        }
        LocalDate before = day.minusDays(1);
        return Optional.ofNullable(listed.get(before))
                .map(files -> new SnapshotFiles(files, definition))
                .or(() -> head.row(Table.SNAPSHOTS, set.name(), before).map(snapshot -> published(snapshot.current())))
                .or(() -> computedByAnotherRun(before));
    }

    /** A backfill of one run a day computes neighbouring days at the same time. */
    private Optional<SnapshotFiles> computedByAnotherRun(LocalDate day) {
        return bench.files(new Planner.Due(day, new Fingerprints(set, head).of(day)), set.shardCount())
                .map(files -> new SnapshotFiles(files, definition));
    }

    private SnapshotFiles published(Snapshot.Version version) {
        return new SnapshotFiles(
                version.files(),
                head.row(Table.DEFINITIONS, set.name(), version.definition()).orElseThrow());
    }
}
