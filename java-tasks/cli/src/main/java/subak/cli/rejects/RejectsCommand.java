package subak.cli.rejects;

import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import subak.cli.table.Rows;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.lake.Table;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

@Command(name = "rejects", description = "Prints the last extract's failures, and all rows that were set aside.")
public final class RejectsCommand extends ProjectCommand {
    @Parameters(paramLabel = "S", description = "A source, or a lookup.")
    private String name = "";

    @Mixin
    private TableOutput output = new TableOutput();

    @Override
    protected void run(Context context) {
        Manifest manifest = context.lake().head();
        Set<String> names = new TreeSet<>(manifest.names(Table.DELIVERIES));
        names.addAll(context.project().sources().keySet());
        names.addAll(context.project().lookups().keySet());
        if (!names.contains(name)) {
            throw Failure.usage(Words.unknown("source", name, names));
        }
        new Rejects(context, manifest, name)
                .oldestFirst()
                .ifPresentOrElse(
                        query -> output.print(context, query),
                        () -> output.print(context, new Rows("file", "line", "column", "check", "value")));
    }
}
