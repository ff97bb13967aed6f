package subak.core.task;

import java.time.LocalDate;
import java.util.List;
import picocli.CommandLine;
import subak.core.Exit;
import subak.core.Failure;

/** Starts a command, or one of a group of commands. */
public final class Commands {
    private Commands() {}

    public static void exit(Object command, String... arguments) {
        System.exit(run(new CommandLine(command), Environment.system(), arguments));
    }

    public static int run(CommandLine line, Environment environment, String... arguments) {
        return line.setOut(environment.out())
                .setErr(environment.err())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(LocalDate.class, Commands::day)
                .setParameterExceptionHandler((error, given) ->
                        misused(error, environment, List.of(given).contains("--json")))
                .setExecutionStrategy(parsed -> {
                    if (CommandLine.printHelpIfRequested(parsed)) {
                        return Exit.OK.code();
                    }
                    List<CommandLine> chain = parsed.asCommandLineList();
                    CommandLine last = chain.get(chain.size() - 1);
                    if (last.getCommand() instanceof BaseCommand command) {
                        return command.call(environment);
                    }
                    last.usage(environment.err());
                    return Exit.USAGE.code();
                })
                .execute(arguments);
    }

    private static LocalDate day(String text) {
        try {
            return DatesOptions.day(text);
        } catch (Failure notADay) {
            throw new CommandLine.TypeConversionException(notADay.getMessage());
        }
    }

    private static int misused(CommandLine.ParameterException error, Environment environment, boolean json) {
        String hint = error instanceof CommandLine.UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "; did you mean '" + unmatched.getSuggestions().get(0) + "'?"
                : ".";
        Report report = new Report();
        report.fail(Failure.usage(error.getMessage() + hint + " See "
                + error.getCommandLine().getCommandSpec().qualifiedName() + " --help"));
        return report.print(environment, json);
    }
}
