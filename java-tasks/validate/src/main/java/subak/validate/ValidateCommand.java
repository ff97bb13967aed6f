package subak.validate;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.core.plan.Dates;
import subak.core.project.FeatureSet;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.FeatureSetOptions;
import subak.core.task.ProjectCommand;
import subak.engine.bind.ProjectBinder;

/** The entry point of the validate task and its image. */
@Command(name = "validate", description = "Judges the computed candidates by their checks.")
public final class ValidateCommand extends ProjectCommand {
    @Mixin
    private FeatureSetOptions sets = new FeatureSetOptions();

    @Mixin
    private DatesOptions dates = new DatesOptions();

    public static void main(String[] arguments) {
        Commands.exit(new ValidateCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        Dates days = dates.dates();
        List<FeatureSet> chosen = sets.featureSets(context.project());
        ProjectBinder.requireBound(context);
        chosen.forEach(set -> Validate.run(context, set, days));
    }
}
