package subak.cli.read;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.cli.table.Rows;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.lake.Batch;
import subak.core.lake.DataFile;
import subak.core.lake.Manifest;
import subak.core.lake.Merge;
import subak.core.lake.MergedSource;
import subak.core.lake.Snapshot;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

@Command(name = "history", description = "Lists a source's deliveries, or a feature set's versions and their causes.")
public final class HistoryCommand extends ProjectCommand {
    @Parameters(paramLabel = "NAME", description = "The source or feature set.")
    private String name = "";

    @Option(
            names = "--date",
            paramLabel = "D",
            order = 10,
            description = "Only this day's versions, or the deliveries that changed it; or 'latest'.")
    private @Nullable String date;

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    protected void run(Context context) {
        Datasets datasets = new Datasets(context.project(), context.lake().head());
        context.report().put("manifest", datasets.manifest().number());
        output.print(
                context,
                switch (datasets.kindOf(name)) {
                    case SOURCE -> deliveries(datasets.manifest());
                    case FEATURE_SET -> versions(datasets, new Explanations(context.lake(), datasets.manifest()));
                    case LOOKUP ->
                        throw Failure.usage(name + " is a lookup; see its earlier rows with subak query --manifest");
                });
    }

    private Rows deliveries(Manifest manifest) {
        NavigableMap<LocalDate, Set<Integer>> changers = new TreeMap<>();
        for (Merge merge : manifest.rows(Table.MERGES, name).values()) {
            merge.days()
                    .forEach((day, numbers) ->
                            changers.computeIfAbsent(day, d -> new HashSet<>()).addAll(numbers));
        }
        Collection<Set<Integer>> wanted = Datasets.on(date, changers).values();
        int merged =
                manifest.row(Table.SOURCES, name).map(MergedSource::through).orElse(0);
        Rows rows = new Rows(
                "delivery",
                "file",
                "taken_at",
                "manifest",
                "accepted",
                "filtered",
                "rejected",
                "first_day",
                "last_day",
                "extends",
                "state");
        manifest.rows(Table.DELIVERIES, name).forEach((number, delivery) -> {
            if (date == null || wanted.stream().anyMatch(numbers -> numbers.contains(number))) {
                Optional<Batch> batch = manifest.row(Table.BATCHES, name, number);
                boolean retracted =
                        manifest.row(Table.RETRACTIONS, name, number).isPresent();
                rows.add(
                        number,
                        delivery.path(),
                        delivery.takenAt().truncatedTo(ChronoUnit.SECONDS),
                        delivery.manifest(),
                        batch.map(Batch::accepted).orElse(null),
                        batch.map(Batch::filtered).orElse(null),
                        batch.map(Batch::rejected).orElse(null),
                        batch.map(Batch::firstDay).orElse(null),
                        batch.map(Batch::lastDay).orElse(null),
                        delivery.extending(),
                        retracted ? "retracted" : number <= merged ? "merged" : "waiting");
            }
        });
        return rows;
    }

    private Rows versions(Datasets datasets, Explanations explanations) {
        Rows rows = new Rows(
                "date", "version", "published_at", "manifest", "rows", "changed_entities", "deliveries", "cause");
        datasets.snapshots(name, date).forEach((day, snapshot) -> {
            Snapshot.Version before = null;
            for (Snapshot.Version version : snapshot.versions()) {
                rows.add(
                        day,
                        version.number(),
                        version.publishedAt(),
                        version.manifest(),
                        DataFile.rows(version.files()),
                        version.changedEntities(),
                        version.deliveries(),
                        before == null ? null : explanations.ofVersion(name, day, before, version));
                before = version;
            }
        });
        return rows;
    }
}
