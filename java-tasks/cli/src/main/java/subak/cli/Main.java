package subak.cli;

import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import subak.cli.gate.PinCommand;
import subak.cli.gate.WaiveCommand;
import subak.cli.init.InitCommand;
import subak.cli.maintain.VacuumCommand;
import subak.cli.maintain.VerifyCommand;
import subak.cli.monitor.RunsCommand;
import subak.cli.monitor.StatusCommand;
import subak.cli.plan.PlanCommand;
import subak.cli.read.DiffCommand;
import subak.cli.read.FilesCommand;
import subak.cli.read.HistoryCommand;
import subak.cli.read.QueryCommand;
import subak.cli.read.ShowCommand;
import subak.cli.rejects.RejectsCommand;
import subak.cli.report.ReportCommand;
import subak.cli.retract.RetractCommand;
import subak.cli.training.TrainingSetCommand;
import subak.compute.ComputeFeaturesCommand;
import subak.core.Zones;
import subak.core.task.BaseCommand;
import subak.core.task.Commands;
import subak.core.task.Environment;
import subak.extract.ExtractCommand;
import subak.merge.MergePartitionCommand;
import subak.publish.PublishManifestCommand;
import subak.validate.ValidateCommand;

/** The {@code subak} command. */
@Command(
        name = "subak",
        mixinStandardHelpOptions = true,
        synopsisSubcommandLabel = "COMMAND",
        usageHelpWidth = 100,
        description = "Turns event files into daily, versioned feature snapshots.",
        footer = "%nSee subak COMMAND --help.")
public final class Main {
    /** In the order of the help page. */
    private static final List<Supplier<BaseCommand>> COMMANDS = List.of(
            // The pipeline.
            RunCommand::new,
            ExtractCommand::new,
            MergePartitionCommand::new,
            ComputeFeaturesCommand::new,
            ValidateCommand::new,
            PublishManifestCommand::new,
            // Reading the lake.
            PlanCommand::new,
            StatusCommand::new,
            RunsCommand::new,
            ReportCommand::new,
            ShowCommand::new,
            QueryCommand::new,
            FilesCommand::new,
            HistoryCommand::new,
            DiffCommand::new,
            RejectsCommand::new,
            // Gates and training sets.
            InitCommand::new,
            RetractCommand::new,
            WaiveCommand::new,
            TrainingSetCommand::new,
            PinCommand::new,
            // Maintenance.
            VerifyCommand::new,
            VacuumCommand::new);

    private Main() {}

    public static void main(String[] arguments) {
        Zones.install();
        System.exit(run(Environment.system(), arguments));
    }

    public static int run(Environment environment, String... arguments) {
        List<BaseCommand> all = COMMANDS.stream().map(Supplier::get).toList();
        // Reading a command's options takes time, so only the one that was asked for is read.
        List<BaseCommand> asked = all.stream()
                .filter(command -> arguments.length > 0
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(arguments[0]))
                .toList();
        asked.forEach(BaseCommand::prepare);
        CommandLine line = new CommandLine(new Main());
        line.getCommandSpec().version("subak " + Main.class.getPackage().getImplementationVersion());
        (asked.isEmpty() ? all : asked).forEach(line::addSubcommand);
        if (asked.isEmpty()) {
            line.addSubcommand(new CompletionCommand(line));
        }
        return Commands.run(line, environment, arguments);
    }
}
