package subak.publish;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.core.plan.Dates;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.FeatureSetOptions;
import subak.core.task.ProjectCommand;

/** The entry point of the publish-manifest task and its image. */
@Command(name = "publish-manifest", description = "Publishes the validated candidates in one commit.")
public final class PublishManifestCommand extends ProjectCommand {
    @Mixin
    private FeatureSetOptions sets = new FeatureSetOptions();

    @Mixin
    private DatesOptions dates = new DatesOptions();

    @Option(
            names = "--report-after",
            paramLabel = "MANIFEST",
            order = 23,
            description =
                    "Also report what was published after this manifest: for a retry whose first result was lost.")
    private long reportAfter = Long.MAX_VALUE;

    public static void main(String[] arguments) {
        Commands.exit(new PublishManifestCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        Dates days = dates.dates();
        context.report().add("published", List.of());
        sets.featureSets(context.project()).forEach(set -> PublishManifest.run(context, set, days, reportAfter));
    }
}
