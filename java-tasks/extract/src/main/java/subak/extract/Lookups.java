package subak.extract;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.DataFile;
import subak.core.lake.Lake;
import subak.core.lake.Layout;
import subak.core.lake.LookupData;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.project.Allowance;
import subak.core.project.Check;
import subak.core.project.Lookup;
import subak.core.project.Project;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Sql;
import subak.extract.inbox.Checksums;
import subak.extract.inbox.Inbox;
import subak.extract.judge.Judge;
import subak.extract.judge.Judgement;
import subak.extract.judge.Rules;
import subak.extract.read.InputFile;
import subak.extract.type.Tail;

/** Takes reference files into the lake. */
final class Lookups {
    private Lookups() {}

    /**
     * Those that a source's sets join or that any check refers to, each after those that its own checks refer to. The first
     * source also takes those that only queries read.
     */
    static List<Lookup> neededBy(Project project, Source source) {
        Map<String, Lookup> unused = new LinkedHashMap<>();
        if (project.sources().keySet().iterator().next().equals(source.name())) {
            unused.putAll(project.lookups());
            project.sources()
                    .values()
                    .forEach(any -> usedBy(project, any).map(Lookup::name).forEach(unused::remove));
        }
        Map<String, Lookup> needed = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        Stream.concat(usedBy(project, source), unused.values().stream())
                .forEach(lookup -> collect(project, lookup, seen, needed));
        return List.copyOf(needed.values());
    }

    private static Stream<Lookup> usedBy(Project project, Source source) {
        return Stream.concat(
                referenced(project, source.schema().checks()),
                project.featureSetsOf(source).stream()
                        .flatMap(set -> Stream.concat(set.joins().stream(), referenced(project, set.checks()))));
    }

    /** Whether the lake lacks the lookup as its file and definition now are. It writes nothing. */
    static boolean isDue(Context context, Manifest manifest, Lookup lookup, Checksums checksums) {
        Optional<LookupData> kept = manifest.row(Table.LOOKUPS, lookup.name())
                .filter(data -> data.reading().equals(lookup.reading()));
        if (kept.isEmpty()) {
            return true;
        }
        return find(context, lookup)
                .filter(item -> {
                    Optional<String> sha256 =
                            checksums.known(item).or(() -> Inbox.of(context).checksum(item));
                    sha256.ifPresent(known -> checksums.put(item, known));
                    return !sha256.equals(Optional.of(kept.get().raw().sha256()));
                })
                .isPresent();
    }

    /** Like a source's file, a lookup's file may be removed once it has been taken. */
    static void take(Context context, Lookup lookup) {
        Lake lake = context.lake();
        Manifest manifest = lake.lastSeen();
        Checksums checksums = new Checksums(lake.store(), lookup.name());
        Refusals refusals = new Refusals(context, lookup.name());
        String outcome = "the lookup " + lookup.name() + " is refused";
        if (!isDue(context, manifest, lookup, checksums)) {
            refusals.conclude(outcome);
            checksums.save();
            return;
        }
        String location = lookup.file().fill(context.environment().variables());
        Optional<Inbox.Item> item = find(context, lookup);
        Optional<DataFile> keptRaw = manifest.row(Table.LOOKUPS, lookup.name()).map(LookupData::raw);
        Path local = item.isPresent()
                ? Inbox.of(context)
                        .copy(item.get())
                        .orElseThrow(() -> Failure.retry(location + " changed while it was read; try again"))
                        .local()
                : lake.local(keptRaw.orElseThrow(
                        () -> lookup.file().place().error("the lookup " + lookup.name() + " has no file " + location)));
        InputFile file =
                new InputFile(item.map(Inbox.Item::path).orElse(location), local, lookup.format(), lookup.zone());
        Judgement judgement = new Judge(context, Rules.of(lookup), manifest, context::scratchFile)
                .judge(file, Tail.NONE, context.now());
        if (file.bytes() == 0 || judgement.fields().isEmpty()) {
            refusals.add(
                    file.name(),
                    file.name()
                            + ": it is empty, as a failed export leaves a file; a lookup with no rows still has its header");
        }
        refusals.weigh(file.name(), judgement, Allowance.NONE, null);
        refusals.conclude(outcome);
        DataFile raw = item.isPresent()
                ? lake.add(Layout.deliveries(lookup.name()), InputFile.extension(location), local, 0)
                : keptRaw.orElseThrow();
        commit(context, lookup, raw, judgement);
        judgement.findings().forEach(finding -> context.report().say("  " + file.name() + ": " + finding));
    }

    private static void commit(Context context, Lookup lookup, DataFile raw, Judgement judgement) {
        Path sorted = context.scratchFile("parquet");
        long rows = Duck.of(context)
                .writeParquet(
                        "SELECT " + Sql.names(lookup.schema().names()) + " FROM " + Sql.parquet(judgement.typed())
                                + " ORDER BY " + Sql.names(lookup.key()),
                        sorted);
        DataFile typed = context.lake().add(Layout.batches(lookup.name()), "parquet", sorted, rows);
        Manifest after = context.lake().commit("extract", (base, commit) -> {
            Optional<LookupData> same = base.row(Table.LOOKUPS, lookup.name())
                    .filter(old -> old.file().sha256().equals(typed.sha256()));
            if (same.filter(old -> old.reading().equals(lookup.reading())
                            && old.raw().sha256().equals(raw.sha256()))
                    .isEmpty()) {
                commit.put(
                        Table.LOOKUPS,
                        lookup.name(),
                        new LookupData(
                                lookup.reading(),
                                raw,
                                same.map(LookupData::file).orElse(typed),
                                lookup.schema().fields(),
                                lookup.key(),
                                same.map(LookupData::manifest).orElse(commit.number())));
            }
        });
        if (after.row(Table.LOOKUPS, lookup.name()).orElseThrow().file().equals(typed)) {
            context.report().say(lookup.name() + ": took the lookup with " + Words.count(rows, "row"));
            context.report().add("lookups", List.of(new Taken(lookup.name(), rows)));
        }
    }

    /** What the JSON result says of a lookup whose rows changed. */
    record Taken(String lookup, long rows) {}

    private static Optional<Inbox.Item> find(Context context, Lookup lookup) {
        return Inbox.of(context).find(lookup.file().fill(context.environment().variables()));
    }

    private static void collect(Project project, Lookup lookup, Set<String> seen, Map<String, Lookup> needed) {
        if (seen.add(lookup.name())) {
            referenced(project, lookup.schema().checks()).forEach(other -> collect(project, other, seen, needed));
            needed.put(lookup.name(), lookup);
        } else if (!needed.containsKey(lookup.name())) {
            throw lookup.file().place().error("the checks of the lookup " + lookup.name() + " refer back to it");
        }
    }

    private static Stream<Lookup> referenced(Project project, List<Check> checks) {
        return checks.stream()
                .filter(check -> check.kind() == Check.Kind.REFERENCES)
                .map(check -> project.lookup(check.arguments().get(0)));
    }
}
