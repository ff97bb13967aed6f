package subak.cli.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.cli.read.ManifestOption;
import subak.core.Failure;
import subak.core.Io;
import subak.core.Words;
import subak.core.lake.Manifest;
import subak.core.project.Format;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.core.task.Report;
import subak.engine.Duck;
import subak.extract.read.InputFile;

/** Gives each label the features that held at its time. */
@Command(name = "training-set", description = "Joins labels to the features that held at each label's time.")
public final class TrainingSetCommand extends ProjectCommand {
    @Option(
            names = "--labels",
            required = true,
            paramLabel = "FILE",
            order = 1,
            description = "The labels, in any format that a source reads.")
    private String labelFile = "";

    @Option(
            names = "--time",
            required = true,
            paramLabel = "COLUMN",
            order = 2,
            description = "The column that holds each label's time.")
    private String time = "";

    @Option(
            names = "--feature-set",
            required = true,
            arity = "1..*",
            paramLabel = "F",
            order = 3,
            description = "The sets whose features to add.")
    private List<String> featureSets = new ArrayList<>();

    @Option(
            names = "--values",
            required = true,
            paramLabel = "restated|as-published",
            order = 4,
            description = {
                "as-published: what a model would have been served at the label's time.",
                "restated: the last day that had closed then, with later corrections."
            })
    private Mode mode = Mode.AS_PUBLISHED;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "FILE",
            order = 5,
            description = "The .parquet or .csv file to write.")
    private String out = "";

    @Option(
            names = "--entity",
            paramLabel = "LABEL_COLUMN=ENTITY_COLUMN",
            order = 6,
            description = "Where the labels have another name for an entity's column.")
    private List<String> entities = new ArrayList<>();

    @Option(names = "--allow-missing", order = 7, description = "Give nulls to a label that has no snapshot.")
    private boolean allowMissing;

    @Option(
            names = "--time-format",
            paramLabel = "PATTERN",
            order = 8,
            description =
                    "How the times are written, such as %%d/%%m/%%Y or epoch_s. Default: any way that has one meaning.")
    private List<String> timeFormats = new ArrayList<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            order = 9,
            description = "The encoding of the labels. Default: UTF-8.")
    private Charset encoding = UTF_8;

    @Mixin
    private ManifestOption manifestOption = new ManifestOption();

    @Override
    public void prepare() {
        Duck.preload();
    }

    @Override
    protected void run(Context context) {
        Path input = context.environment().folder().resolve(labelFile).normalize();
        Path target = context.environment().folder().resolve(out).normalize();
        if (!Files.isRegularFile(input)) {
            throw Failure.usage("there is no label file " + input);
        }
        if (Files.exists(target) && Io.get(() -> Files.isSameFile(input, target))) {
            throw Failure.usage("--out would overwrite the labels; name another file");
        }
        for (String format : timeFormats) {
            if (!format.matches("epoch_m?s|.*%.+")) {
                throw Failure.usage(
                        "--time-format is a pattern such as %d/%m/%Y, epoch_s or epoch_ms; found '" + format + "'");
            }
        }
        TrainingFile file = new TrainingFile(context, target);
        Manifest manifest = Duck.openDuring(context, () -> manifestOption.read(context));
        List<SetFeatures> sets = new ArrayList<>();
        new LinkedHashSet<>(featureSets)
                .forEach(name -> sets.add(new SetFeatures(context, manifest, name, sets.size(), mode)));
        Format format = new Format(null, null, encoding, null, List.of(), List.of(), null);
        Labels labels = new LabelReader(
                        context,
                        new InputFile(
                                labelFile, input, format, sets.get(0).calendar().zone()),
                        time,
                        timeFormats,
                        labelColumns(sets))
                .read(sets);
        sets.forEach(set -> set.count(labels));
        List<Caveats> caveats = sets.stream()
                .map(set -> new Caveats(context, manifest, mode, labels, set))
                .toList();
        if (!allowMissing) {
            caveats.forEach(Caveats::requireSnapshots);
        }
        Map<String, Object> origin = new TreeMap<>(Map.of(
                "project", context.project().name(),
                "manifest", manifest.number(),
                "values", mode,
                "time", time,
                "feature_sets", sets.stream().map(SetFeatures::name).toList()));
        Path built = new Assembly(context, labels, sets).write(origin);
        Report report = context.report();
        report.add(
                "feature_sets", caveats.stream().map(each -> each.report(built)).toList());
        file.deliver(built, origin);
        int features = sets.stream()
                .mapToInt(set -> set.definition().features().size())
                .sum();
        report.put("out", target.toString());
        report.put("rows", labels.rows());
        report.put("values", mode);
        report.say("Wrote " + out + ": " + Words.count(labels.rows(), "label") + " with "
                + Words.count(features, "feature") + ", " + mode + ", from manifest " + manifest.number() + ".");
    }

    private Map<String, String> labelColumns(List<SetFeatures> sets) {
        Set<String> known = sets.stream()
                .flatMap(set -> set.definition().entity().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        Map<String, String> byEntity = new HashMap<>();
        for (String pair : entities) {
            int sign = pair.lastIndexOf('=');
            if (sign < 1) {
                throw Failure.usage("--entity needs LABEL_COLUMN=ENTITY_COLUMN; found '" + pair + "'");
            }
            String entity = pair.substring(sign + 1);
            if (!known.contains(entity)) {
                throw Failure.usage("--entity is LABEL_COLUMN=ENTITY_COLUMN, but names an "
                        + Words.unknown("entity column", entity, known));
            }
            if (byEntity.put(entity, pair.substring(0, sign)) != null) {
                throw Failure.usage("--entity names " + entity + " twice");
            }
        }
        return byEntity;
    }
}
