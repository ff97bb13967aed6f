package subak.cli.read;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.cli.table.TableOutput;
import subak.core.lake.Snapshot;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.engine.Duck;
import subak.engine.LakeTables;
import subak.engine.Sql;

@Command(name = "show", description = "Prints one snapshot.")
public final class ShowCommand extends ProjectCommand {
    @Mixin
    private SnapshotArguments snapshot = new SnapshotArguments();

    @Option(names = "--version", paramLabel = "V", order = 11, description = "Default: the current one.")
    private @Nullable Integer number;

    @Mixin
    private ManifestOption manifest = new ManifestOption();

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    public void prepare() {
        Duck.preload();
    }

    @Override
    protected void run(Context context) {
        Datasets datasets = new Datasets(context.project(), manifest.read(context));
        LocalDate day = snapshot.day(datasets, context.report());
        Snapshot.Version version = number == null
                ? datasets.snapshot(snapshot.set, day).current()
                : datasets.version(snapshot.set, day, number);
        context.report().put("version", version.number());
        String order = version.files().size() == 1
                ? ""
                : " ORDER BY "
                        + Sql.names(datasets.definition(snapshot.set, version).entity());
        output.print(
                context,
                "SELECT * FROM " + new LakeTables(context.lake(), datasets.manifest()).snapshot(version.files())
                        + order);
    }
}
