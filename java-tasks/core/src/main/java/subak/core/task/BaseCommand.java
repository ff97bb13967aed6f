package subak.core.task;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import subak.core.Failure;

/** What every command has: the project's folder, the style of its output, and one way to end. */
@Command(sortOptions = false, usageHelpWidth = 100)
public abstract class BaseCommand {
    @Option(
            names = {"-p", "--project"},
            paramLabel = "FOLDER",
            order = 100,
            description = "The project's folder. Default: this one.")
    private String folder = "";

    @Option(names = "--json", order = 101, description = "Print the result as one line of JSON, on failure too.")
    private boolean json;

    @Option(
            names = "--log-format",
            paramLabel = "text|json",
            order = 110,
            description = "The style of the logs, which go to stderr.")
    private Logs.Style logStyle = Logs.Style.TEXT;

    @Option(
            names = {"-v", "--verbose"},
            order = 111,
            description = "Log more.")
    private boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 112,
            description = "Show this help.")
    boolean help;

    /** Called before the options are read, to start what can go on meanwhile. */
    public void prepare() {}

    /** Does the work. Failures are thrown, or put in the report where other work can go on. */
    protected abstract void execute(Path projectFolder, Environment environment, Report report);

    final int call(Environment environment) {
        Logs.start(environment, logStyle, verbose);
        Report report = new Report();
        try {
            execute(environment.folder().resolve(folder).normalize(), environment, report);
        } catch (RuntimeException | Error e) {
            report.fail(Failure.of(e));
        }
        return report.print(environment, json);
    }
}
