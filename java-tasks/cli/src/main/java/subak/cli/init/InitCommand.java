package subak.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.Exit;
import subak.core.Failure;
import subak.core.Io;
import subak.core.project.Format;
import subak.core.project.ProjectFile;
import subak.core.task.BaseCommand;
import subak.core.task.Environment;
import subak.core.task.Report;
import subak.core.task.Resources;
import subak.engine.Duck;
import subak.extract.read.InputFile;
import subak.extract.read.Unreadable;
import subak.extract.read.Workspace;

/** Writes a project that runs as it is, and marks each thing in it that the sample could not prove. */
@Command(name = "init", description = "Starts a project, from a file of your own or a small example.")
public final class InitCommand extends BaseCommand {
    private static final String INBOX = "inbox";
    private static final String EXAMPLE = "orders.csv";
    private static final int MOST_ROWS = 20_000;
    private static final long MEMORY = 1L << 30;

    @Parameters(arity = "0..1", paramLabel = "SAMPLE", description = "A file of events. It is copied to inbox/.")
    private @Nullable String sample;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            order = 1,
            description = "The zone that cuts the days, such as Asia/Jakarta.")
    private @Nullable ZoneId zone;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            order = 2,
            description = "The sample's encoding. Default: UTF-8.")
    private Charset encoding = UTF_8;

    @Option(
            names = "--delimiter",
            paramLabel = "C",
            order = 3,
            description = "One character, or whitespace. Default: as the header shows.")
    private @Nullable String delimiter;

    @Override
    protected void execute(Path folder, Environment environment, Report report) {
        Path projectFile = folder.resolve(ProjectFile.NAME);
        if (Files.exists(projectFile)) {
            throw Failure.usage(projectFile + " exists already; choose another folder with -p");
        }
        if (delimiter != null && delimiter.length() != 1 && !delimiter.equals(Format.WHITESPACE)) {
            throw Failure.usage("--delimiter needs one character, or whitespace");
        }
        Path temporary = Io.get(() -> Files.createTempDirectory("subak-"));
        try {
            Path file =
                    sample == null ? example(temporary) : environment.folder().resolve(sample);
            if (!Files.isRegularFile(file)) {
                throw Failure.usage("there is no file " + file);
            }
            String name = String.valueOf(file.getFileName());
            Path copy = folder.resolve(INBOX).resolve(name);
            if (Files.exists(copy) && Io.get(() -> Files.mismatch(file, copy)) >= 0) {
                throw Failure.usage(copy + " exists already, with other contents");
            }
            Starter starter =
                    new Starter(String.valueOf(folder.getFileName()), name, zone, study(name, file, temporary));
            byte[] text = starter.text().getBytes(UTF_8);
            ProjectFile.parse(folder, text);
            Io.run(() -> {
                Files.createDirectories(folder.resolve(INBOX));
                if (!Files.exists(copy)) {
                    Files.copy(file, copy);
                }
                Files.write(projectFile, text, StandardOpenOption.CREATE_NEW);
            });
            report.put("project", projectFile.toString());
            report.add("guesses", starter.guesses());
            report.say("Wrote " + projectFile + ", and put " + name + " in " + INBOX + "/.");
            report.say("Check the lines marked " + Starter.MARK + ":");
            starter.guesses().forEach(guess -> report.say("  " + guess));
            report.say("Then run: subak run" + (folder.equals(environment.folder()) ? "" : " -p " + forShell(folder)));
        } finally {
            Io.discard(temporary);
        }
    }

    private static String forShell(Path folder) {
        String text = folder.toString();
        return text.matches("[\\w/.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    private Study study(String name, Path local, Path temporary) {
        Format format = new Format(null, delimiter, encoding, null, List.of(), List.of(), null);
        try (Duck duck = new Duck(ZoneId.of("UTC"), new Resources(1, MEMORY), temporary.resolve("spill"))) {
            Workspace workspace =
                    new Workspace(() -> duck, extension -> temporary.resolve(UUID.randomUUID() + "." + extension));
            return Unreadable.naming(
                    name, () -> new Study(workspace, new InputFile(name, local, format, ZoneOffset.UTC), MOST_ROWS));
        } catch (Failure e) {
            throw e.exit() == Exit.REFUSED
                    ? Failure.refused(
                            e.getMessage() + ". For init, --encoding and --delimiter state how a file is written")
                    : e;
        }
    }

    private static Path example(Path temporary) {
        Path file = temporary.resolve(EXAMPLE);
        Io.run(() -> {
            try (InputStream in = requireNonNull(InitCommand.class.getResourceAsStream(EXAMPLE))) {
                Files.copy(in, file);
            }
        });
        return file;
    }
}
