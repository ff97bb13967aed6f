package subak.core.task;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import subak.core.project.FeatureSet;
import subak.core.project.Project;

/** The option that picks feature sets. */
public final class FeatureSetOptions {
    @Option(
            names = "--feature-set",
            paramLabel = "F",
            order = 2,
            description = "Only this feature set; may be repeated. Default: all.")
    private List<String> names = new ArrayList<>();

    public List<FeatureSet> featureSets(Project project) {
        return names.isEmpty()
                ? List.copyOf(project.featureSets().values())
                : names.stream().distinct().map(project::featureSet).toList();
    }
}
