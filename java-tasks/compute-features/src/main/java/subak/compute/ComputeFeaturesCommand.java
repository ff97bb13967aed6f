package subak.compute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.core.project.FeatureSet;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.FeatureSetOptions;
import subak.core.task.ProjectCommand;
import subak.core.task.RestateOption;
import subak.engine.bind.ProjectBinder;

/** The entry point of the compute-features task and its image. */
@Command(name = "compute-features", description = "Computes the snapshots that are missing or stale, as candidates.")
public final class ComputeFeaturesCommand extends ProjectCommand {
    @Mixin
    private FeatureSetOptions sets = new FeatureSetOptions();

    @Mixin
    private DatesOptions dates = new DatesOptions();

    @Mixin
    private RestateOption restate = new RestateOption();

    @Option(names = "--shard", paramLabel = "I", order = 22, description = "Compute only this shard, numbered from 0.")
    private @Nullable Integer shard;

    @Option(
            names = "--only-selected",
            order = 23,
            description =
                    "Compute no stale snapshot outside the dates, and list nothing for validate: for one block of a backfill.")
    private boolean onlySelected;

    public static void main(String[] arguments) {
        Commands.exit(new ComputeFeaturesCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        ComputeFeatures.Request request =
                new ComputeFeatures.Request(dates.dates(), restate.isSet(), shard, onlySelected);
        List<FeatureSet> chosen = sets.featureSets(context.project());
        ProjectBinder.requireBound(context);
        chosen.forEach(set -> ComputeFeatures.run(context, set, request));
    }
}
