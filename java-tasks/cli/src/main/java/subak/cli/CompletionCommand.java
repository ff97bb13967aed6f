package subak.cli;

import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import subak.core.task.BaseCommand;
import subak.core.task.Environment;
import subak.core.task.Report;

/** Prints the script that completes commands and options in a shell. */
@Command(name = "completion", description = "Prints completion for bash or zsh: source <(subak completion)")
final class CompletionCommand extends BaseCommand {
    private final CommandLine all;

    CompletionCommand(CommandLine all) {
        this.all = all;
    }

    @Override
    protected void execute(Path projectFolder, Environment environment, Report report) {
        report.say(AutoComplete.bash(all.getCommandName(), all));
    }
}
