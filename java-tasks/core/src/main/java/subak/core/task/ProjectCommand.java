package subak.core.task;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import subak.core.Failure;
import subak.core.project.ProjectFile;

/** A command that works on a project and its lake. */
public abstract class ProjectCommand extends BaseCommand {
    @Option(
            names = "--threads",
            paramLabel = "N",
            order = 105,
            description = "How many cores to use. Default: all that the memory allows.")
    private @Nullable Integer threads;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            order = 106,
            description = "How much memory to stay within, such as 4g. Default: all that the machine or container has.")
    private @Nullable String memory;

    protected abstract void run(Context context);

    @Override
    protected final void execute(Path projectFolder, Environment environment, Report report) {
        if (threads != null && threads < 1) {
            throw Failure.usage("--threads needs a number from 1 up");
        }
        long bytes = memory == null ? Resources.availableMemory() : Resources.bytes("--memory", memory);
        Resources resources = new Resources(threads == null ? Resources.usualThreads(bytes) : threads, bytes);

        try (Context context = new Context(ProjectFile.read(projectFolder), environment, resources, report)) {
            try {
                run(context);
            } finally {
                if (!report.json().containsKey("manifest")) {
                    report.put("manifest", context.lake().lastSeen().number());
                }
            }
        }
    }
}
