package subak.extract;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import subak.core.plan.Dates;
import subak.core.project.Source;
import subak.core.task.Commands;
import subak.core.task.Context;
import subak.core.task.DatesOptions;
import subak.core.task.ProjectCommand;
import subak.core.task.SourceOptions;
import subak.engine.bind.ProjectBinder;

/** The entry point of the extract task and its image. */
@Command(name = "extract", description = "Takes new deliveries into the lake as typed batches.")
public final class ExtractCommand extends ProjectCommand {
    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Mixin
    private DatesOptions dates = new DatesOptions();

    public static void main(String[] arguments) {
        Commands.exit(new ExtractCommand(), arguments);
    }

    @Override
    protected void run(Context context) {
        Dates days = dates.dates();
        List<Source> chosen = sources.sources(context.project());
        ProjectBinder.requireBound(context);
        chosen.forEach(source -> Extract.run(context, source, days));
    }
}
