package subak.cli;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.compute.ComputeFeatures;
import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.ProjectCommand;
import subak.core.task.RestateOption;
import subak.engine.Duck;
import subak.engine.bind.ProjectBinder;
import subak.extract.Extract;
import subak.merge.MergeOptions;
import subak.merge.MergePartition;
import subak.publish.PublishManifest;
import subak.validate.Validate;

/** The five tasks in one process. A source or feature set that fails stops only what depends on it. */
@Command(name = "run", description = "Runs all five tasks: takes new data, and publishes the snapshots that are due.")
final class RunCommand extends ProjectCommand {
    @Mixin
    private DatesOptions datesOptions = new DatesOptions();

    @Mixin
    private RestateOption restate = new RestateOption();

    @Mixin
    private MergeOptions merge = new MergeOptions();

    @Override
    public void prepare() {
        Duck.preload();
    }

    @Override
    protected void run(Context context) {
        context.report().add("published", List.of());
        Dates dates = datesOptions.dates();
        ProjectBinder.requireBound(context);
        for (Source source : context.project().sources().values()) {
            if (Extract.run(context, source, dates) && MergePartition.run(context, source, merge.acceptsChanges())) {
                for (FeatureSet set : context.project().featureSetsOf(source)) {
                    if (ComputeFeatures.run(context, set, ComputeFeatures.Request.all(dates, restate.isSet()))
                            && Validate.run(context, set, dates)) {
                        PublishManifest.run(context, set, dates);
                    }
                }
            }
        }
        if (context.report().isSilent()) {
            context.report().say("Nothing to do.");
        }
    }
}
