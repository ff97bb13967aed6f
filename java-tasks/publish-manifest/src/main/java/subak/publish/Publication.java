package subak.publish;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import subak.core.Digest;
import subak.core.Json;
import subak.core.NaturalOrder;
import subak.core.lake.Commit;
import subak.core.lake.DataFile;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.PublishedSet;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.plan.Causes;
import subak.core.plan.Planner;
import subak.core.plan.Verdict;
import subak.core.plan.Workbench;
import subak.core.project.FeatureSet;

/** The one commit of a feature set's passed candidates, and what it turned out to publish. */
final class Publication {
    private final FeatureSet set;
    private final SortedSet<String> changedEntities = new TreeSet<>(NaturalOrder.PATHS);
    private long manifest;

    Publication(FeatureSet set) {
        this.set = set;
    }

    /** The manifest that it made, or zero. */
    long manifest() {
        return manifest;
    }

    /** A few of the entities that its restatements changed. */
    SortedSet<String> changedEntities() {
        return changedEntities;
    }

    /** It is called again after a lost race, and so decides from {@code base} alone. */
    void write(Workbench.Listing listing, List<Verdict> verdicts, Manifest base, Commit commit) {
        manifest = 0;
        changedEntities.clear();
        Planner planner = new Planner(set, base);
        String definition = definitionKey(listing, base);
        for (Verdict verdict : verdicts) {
            if (planner.awaits(listing, verdict.due())) {
                commit.put(
                        Table.SNAPSHOTS,
                        set.name(),
                        verdict.due().day(),
                        snapshot(listing, definition, verdict, base, commit));
                manifest = commit.number();
            }
        }
        if (manifest == 0) {
            return;
        }
        if (base.row(Table.DEFINITIONS, set.name(), definition).isEmpty()) {
            commit.put(Table.DEFINITIONS, set.name(), definition, requireNonNull(listing.definition()));
        }
        PublishedSet published = new PublishedSet(definition, set.closesAfter());
        if (!base.row(Table.FEATURE_SETS, set.name()).equals(Optional.of(published))) {
            commit.put(Table.FEATURE_SETS, set.name(), published);
        }
    }

    /** A query with {@code *} gives other columns when its source does, though it means what it did. */
    private String definitionKey(Workbench.Listing listing, Manifest base) {
        List<Definition.Output> columns = requireNonNull(listing.definition()).columns();
        return base.row(Table.DEFINITIONS, set.name(), listing.meaning())
                        .filter(known -> !known.columns().equals(columns))
                        .isPresent()
                ? Digest.of(listing.meaning(), Json.text(columns))
                : listing.meaning();
    }

    private Snapshot snapshot(
            Workbench.Listing listing, String definition, Verdict verdict, Manifest base, Commit commit) {
        LocalDate day = verdict.due().day();
        Snapshot old = base.row(Table.SNAPSHOTS, set.name(), day).orElse(null);
        List<Snapshot.Version> versions = new ArrayList<>(old == null ? List.of() : old.versions());
        Verdict.Change change = old == null ? requireNonNull(verdict.change()) : against(old.current(), verdict);
        if (!change.same()) {
            changedEntities.addAll(change.sample());
            versions.add(new Snapshot.Version(
                    old == null ? 1 : old.current().number() + 1,
                    verdict.files(),
                    definition,
                    listing.basis(),
                    commit.number(),
                    commit.time(),
                    change.entities(),
                    old == null
                            ? List.of()
                            : Causes.of(set, day, old, base, listing.basis()).deliveries()));
        }
        return new Snapshot(verdict.due().fingerprint(), listing.meaning(), listing.basis(), versions);
    }

    /** If a rival has published since validate compared, only checksums can tell, and the count is validate's. */
    private static Verdict.Change against(Snapshot.Version current, Verdict verdict) {
        Verdict.Change seen = requireNonNull(verdict.change());
        if (seen.version() == current.number()) {
            return seen;
        }
        boolean same = DataFile.checksums(current.files()).equals(DataFile.checksums(verdict.files()));
        return new Verdict.Change(
                current.number(), same, seen.same() ? current.changedEntities() : seen.entities(), seen.sample());
    }
}
