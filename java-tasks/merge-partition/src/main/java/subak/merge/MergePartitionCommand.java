package subak.merge;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.core.project.Source;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.SourceOptions;
import subak.engine.bind.ProjectBinder;

/** The entry point of the merge-partition task and its image. */
@Command(name = "merge-partition", description = "Merges batches into day partitions.")
public final class MergePartitionCommand extends ProjectCommand {
    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private MergeOptions options = new MergeOptions();

    public static void main(String[] arguments) {
        Commands.exit(new MergePartitionCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        List<Source> chosen = sources.sources(context.project());
        ProjectBinder.requireBound(context);
        chosen.forEach(source -> MergePartition.run(context, source, options.acceptsChanges()));
    }
}
