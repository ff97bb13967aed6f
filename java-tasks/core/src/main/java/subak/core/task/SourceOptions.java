package subak.core.task;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import subak.core.project.Project;
import subak.core.project.Source;

/** The option that picks sources. */
public final class SourceOptions {
    @Option(
            names = "--source",
            paramLabel = "S",
            order = 1,
            description = "Only this source; may be repeated. Default: all.")
    private List<String> names = new ArrayList<>();

    public List<Source> sources(Project project) {
        return names.isEmpty()
                ? List.copyOf(project.sources().values())
                : names.stream().distinct().map(project::source).toList();
    }
}
