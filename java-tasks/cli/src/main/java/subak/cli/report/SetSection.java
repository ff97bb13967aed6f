package subak.cli.report;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import subak.cli.monitor.Level;
import subak.cli.monitor.SetHealth;
import subak.cli.read.Explanations;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.plan.Finding;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.task.Context;

/** Which snapshots a feature set has, how their checks went, and how its values move. */
record SetSection(Context context, Manifest manifest, SetHealth health) {
    private static final int MOST_LINES = 200;

    Section make() {
        NavigableMap<LocalDate, Snapshot> snapshots = manifest.rows(Table.SNAPSHOTS, health.name());
        List<Panel> panels = new ArrayList<>();
        panels.add(new Panel("Snapshots", "", null, null, SnapshotCalendar.of(snapshots, health), List.of()));
        panels.add(Panel.orFailure("Checks", title -> checks(title, snapshots)));
        if (!snapshots.isEmpty()) {
            Sample sample = Sample.of(context, manifest, health.name());
            panels.add(Panel.orFailure("Restatements", title -> restatements(title, snapshots)));
            panels.add(Panel.orFailure("Revisions by feature", new Revisions(sample)::panel));
            panels.add(Panel.orFailure("Distributions over time", new Distributions(sample)::panel));
        }
        return new Section(
                "Feature set",
                health.name(),
                List.of(
                        new Section.Figure("newest snapshot", Objects.toString(health.newest(), "none"), Level.OK),
                        Section.Figure.count("published", health.snapshots()),
                        Section.Figure.count("restated", health.restated()),
                        Section.Figure.faults("missing", health.missing().size(), Level.WARN),
                        Section.Figure.faults("stale", health.stale().size(), Level.WARN),
                        Section.Figure.faults("failed", health.failed().size(), Level.ERROR)),
                panels);
    }

    private Panel checks(String title, Map<LocalDate, Snapshot> snapshots) {
        Set<LocalDate> failed = new HashSet<>(health.failed());
        List<Verdict> verdicts = new Workbench(context.lake().store(), health.name())
                .verdicts().stream()
                        .filter(verdict -> failed.contains(verdict.due().day()) || isPublished(verdict, snapshots))
                        .sorted(Comparator.comparing(Verdict::passed)
                                .thenComparing(verdict -> verdict.due().day(), Comparator.reverseOrder()))
                        .toList();
        Grid table = Grid.of(Grid.text("Day"), Grid.text("Outcome"), Grid.text("Finding"));
        long findings = 0;
        for (Verdict verdict : verdicts) {
            for (Finding finding : verdict.findings()) {
                if (++findings <= MOST_LINES) {
                    table.add(
                            Grid.text(verdict.due().day()),
                            Grid.state(
                                    finding.outcome().toString(),
                                    finding.outcome() == Finding.Outcome.FAILED ? Level.ERROR : Level.WARN),
                            Grid.prose(finding.describe()));
                }
            }
        }
        long clean = verdicts.stream()
                .filter(verdict -> verdict.findings().isEmpty())
                .count();
        return Panel.table(
                title,
                Words.number(clean) + " of " + Words.count(verdicts.size(), "snapshot")
                        + " with a verdict passed every check." + shown(findings, "finding"),
                table);
    }

    private static boolean isPublished(Verdict verdict, Map<LocalDate, Snapshot> snapshots) {
        Snapshot snapshot = snapshots.get(verdict.due().day());
        return snapshot != null && snapshot.fingerprint().equals(verdict.due().fingerprint());
    }

    private Panel restatements(String title, NavigableMap<LocalDate, Snapshot> snapshots) {
        record Restatement(LocalDate day, Snapshot.Version before, Snapshot.Version after) {}
        List<Restatement> all = new ArrayList<>();
        snapshots.descendingMap().forEach((day, snapshot) -> {
            List<Snapshot.Version> versions = snapshot.versions();
            IntStream.range(1, versions.size())
                    .forEach(index -> all.add(new Restatement(day, versions.get(index - 1), versions.get(index))));
        });
        all.sort(Comparator.comparingLong(one -> -one.after().manifest()));
        Explanations explanations = new Explanations(context.lake(), manifest);
        Grid table = Grid.of(Grid.text("Day"), Grid.number("Version"), Grid.number("Entities"), Grid.text("Cause"));
        all.stream()
                .limit(MOST_LINES)
                .forEach(one -> table.add(
                        Grid.text(one.day()),
                        Grid.count(one.after().number()),
                        Grid.count(one.after().changedEntities()),
                        Grid.prose(explanations.ofVersion(health.name(), one.day(), one.before(), one.after()))));
        String note = "Each later version, newest first, with how many entities it changed.";
        return Panel.table(title, all.isEmpty() ? "None." : note + shown(all.size(), "version"), table);
    }

    private static String shown(long count, String noun) {
        return count > MOST_LINES ? " These are " + MOST_LINES + " of " + Words.count(count, noun) + "." : "";
    }
}
