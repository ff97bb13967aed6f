package subak.compute;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.core.plan.Dates;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.FeatureSetOptions;
import subak.core.task.ProjectCommand;

/** The entry point of the compute-features task and its image. */
@Command(name = "compute-features", description = "Computes the snapshots that are missing or stale, as candidates.")
public final class ComputeFeaturesCommand extends ProjectCommand {
    @Mixin
    private FeatureSetOptions sets = new FeatureSetOptions();

    @Mixin
    private DatesOptions dates = new DatesOptions();

    public static void main(String[] arguments) {
        Commands.exit(new ComputeFeaturesCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        Dates days = dates.dates();
        sets.featureSets(context.project()).forEach(set -> ComputeFeatures.run(context, set, days, false));
    }
}
