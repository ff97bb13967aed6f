package subak.cli.read;

import java.time.LocalDate;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Definition;
import subak.core.lake.Manifest;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.project.Project;
import subak.core.task.DatesOptions;

/** Finds what a user names in a manifest, whether or not the project file still has it. */
record Datasets(Project project, Manifest manifest) {
    static final String LATEST = "latest";

    enum Kind {
        SOURCE,
        LOOKUP,
        FEATURE_SET
    }

    /** Those that the manifest holds, and those of the project file that it does not hold yet. */
    SortedMap<String, Kind> all() {
        SortedMap<String, Kind> all = new TreeMap<>();
        project.sources().keySet().forEach(name -> all.put(name, Kind.SOURCE));
        project.lookups().keySet().forEach(name -> all.put(name, Kind.LOOKUP));
        project.featureSets().keySet().forEach(name -> all.put(name, Kind.FEATURE_SET));
        // A name may have passed from one kind to another, and then the project file says which is meant.
        Map<String, Kind> declared = Map.copyOf(all);
        Set<String> settled = new HashSet<>();
        for (Kind kind : Kind.values()) {
            for (String name : held(kind)) {
                if (settled.add(name) || declared.get(name) == kind) {
                    all.put(name, kind);
                }
            }
        }
        return all;
    }

    SortedSet<String> held(Kind kind) {
        return manifest.names(
                switch (kind) {
                    case SOURCE -> Table.SOURCES;
                    case LOOKUP -> Table.LOOKUPS;
                    case FEATURE_SET -> Table.SNAPSHOTS;
                });
    }

    Kind kindOf(String name) {
        SortedMap<String, Kind> all = all();
        Kind kind = all.get(name);
        if (kind == null) {
            throw Failure.usage(Words.unknown("source, lookup or feature set", name, all.keySet()));
        }
        return kind;
    }

    /** The day that the user typed, which has a snapshot; {@code latest} is the newest that has. */
    LocalDate snapshotDay(String set, String typed) {
        Kind kind = kindOf(set);
        if (kind != Kind.FEATURE_SET) {
            throw Failure.usage(set + " is a " + kind.name().toLowerCase(Locale.ROOT)
                    + ", and only feature sets have snapshots; read it with subak query");
        }
        NavigableSet<LocalDate> days = manifest.rows(Table.SNAPSHOTS, set).navigableKeySet();
        if (days.isEmpty()) {
            throw Failure.usage(set + " has no snapshot in manifest " + manifest.number() + "; subak run makes them");
        }
        LocalDate day = typed.equals(LATEST) ? days.last() : DatesOptions.day(typed);
        if (!days.contains(day)) {
            throw Failure.usage(set + " has no snapshot of " + day + " in manifest " + manifest.number() + "; it has "
                    + Words.someDays(days));
        }
        return day;
    }

    /** All snapshots of a set, or the one of the day that the user typed. */
    Map<LocalDate, Snapshot> snapshots(String set, @Nullable String typed) {
        return on(typed == null ? null : snapshotDay(set, typed).toString(), manifest.rows(Table.SNAPSHOTS, set));
    }

    /** The entry of the day that the user typed, if it has one; all entries if they typed none. */
    static <V> Map<LocalDate, V> on(@Nullable String typed, NavigableMap<LocalDate, V> days) {
        if (typed == null || (typed.equals(LATEST) && days.isEmpty())) {
            return days;
        }
        LocalDate day = typed.equals(LATEST) ? days.lastKey() : DatesOptions.day(typed);
        return days.subMap(day, true, day, true);
    }

    Snapshot snapshot(String set, LocalDate day) {
        return manifest.row(Table.SNAPSHOTS, set, day).orElseThrow();
    }

    Snapshot.Version version(String set, LocalDate day, int number) {
        Snapshot snapshot = snapshot(set, day);
        return snapshot.versions().stream()
                .filter(version -> version.number() == number)
                .findFirst()
                .orElseThrow(() -> Failure.usage(set + " " + day + " has no version " + number + "; its versions are "
                        + snapshot.versions().get(0).number() + " to "
                        + snapshot.current().number()));
    }

    Definition definition(String set, Snapshot.Version version) {
        return manifest.row(Table.DEFINITIONS, set, version.definition()).orElseThrow();
    }
}
