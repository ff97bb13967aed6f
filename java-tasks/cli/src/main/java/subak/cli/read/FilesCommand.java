package subak.cli.read;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.lake.DataFile;
import subak.core.lake.LookupData;
import subak.core.lake.Manifest;
import subak.core.lake.Removal;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

@Command(name = "files", description = "Lists the immutable Parquet files of a source, lookup or feature set.")
public final class FilesCommand extends ProjectCommand {
    @Parameters(paramLabel = "NAME", description = "The source, lookup or feature set.")
    private String name = "";

    @Option(
            names = "--date",
            paramLabel = "D",
            order = 10,
            description = "Only this day, or 'latest' for the newest that has files.")
    private @Nullable String date;

    @Mixin
    private ManifestOption manifest = new ManifestOption();

    @Override
    protected void run(Context context) {
        Manifest read = manifest.read(context);
        List<DataFile> files = files(new Datasets(context.project(), read));
        if (read.number() < Removal.of(context.lake().lastSeen()).manifest()) {
            context.lake().requirePresent(files);
        }
        List<String> locations = files.stream()
                .map(file -> context.lake().store().location(file.path()))
                .toList();
        context.report().add("files", locations);
        locations.forEach(context.report()::say);
    }

    private List<DataFile> files(Datasets datasets) {
        Manifest read = datasets.manifest();
        return switch (datasets.kindOf(name)) {
            case SOURCE ->
                Datasets.on(date, read.rows(Table.PARTITIONS, name)).values().stream()
                        .flatMap(partition -> partition.files().stream())
                        .toList();
            case LOOKUP ->
                read.row(Table.LOOKUPS, name).map(LookupData::file).stream().toList();
            case FEATURE_SET ->
                datasets.snapshots(name, date).values().stream()
                        .flatMap(snapshot -> snapshot.current().files().stream())
                        .toList();
        };
    }
}
