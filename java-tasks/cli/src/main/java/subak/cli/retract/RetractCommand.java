package subak.cli.retract;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Batch;
import subak.core.lake.Delivery;
import subak.core.lake.Manifest;
import subak.core.lake.Retraction;
import subak.core.lake.Table;
import subak.core.plan.Dates;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.engine.bind.ProjectBinder;
import subak.extract.Extract;
import subak.merge.MergeOptions;
import subak.merge.MergePartition;

/** Takes a delivery's rows out of a source, or puts them back. The delivery itself stays in the lake. */
@Command(name = "retract", description = "Takes a delivery's rows out of a source, until --undo.")
public final class RetractCommand extends ProjectCommand {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "The source that took the delivery.")
    private String sourceName = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PATH", description = "The file, as subak history shows it.")
    private @Nullable String path;

    @Option(
            names = "--delivery",
            paramLabel = "N",
            order = 1,
            description = "The delivery's number; needed when the path has several. May be repeated.")
    private List<Integer> numbers = new ArrayList<>();

    @Option(names = "--undo", order = 2, description = "Put the rows back.")
    private boolean undo;

    @Mixin
    private MergeOptions merge = new MergeOptions();

    @Override
    protected void run(Context context) {
        Source source = context.project().source(sourceName);
        if (path == null && numbers.isEmpty()) {
            throw Failure.usage("name the delivery, by its PATH or with --delivery N");
        }
        ProjectBinder.requireBound(context);
        List<Delivery> chosen = choose(context, context.lake().head().rows(Table.DELIVERIES, sourceName));
        if (context.attempt("retract", sourceName, Dates.UNSTATED, () -> record(context, chosen))
                && (isTyped(source, context.lake().lastSeen()) || Extract.run(context, source, Dates.UNSTATED))
                && MergePartition.run(context, source, merge.acceptsChanges())
                && !context.project().featureSetsOf(source).isEmpty()) {
            context.report().say("The next run restates the snapshots that this touches.");
        }
    }

    /** Whether the deliveries that count are typed as the source now is. Not if the chosen one held up a new definition, or missed one. */
    private static boolean isTyped(Source source, Manifest manifest) {
        Set<Integer> retracted = manifest.rows(Table.RETRACTIONS, source.name()).keySet();
        Predicate<Batch> typed = Batch.typedAs(source);
        return manifest.rows(Table.BATCHES, source.name()).entrySet().stream()
                .allMatch(batch -> retracted.contains(batch.getKey()) || typed.test(batch.getValue()));
    }

    private long record(Context context, List<Delivery> chosen) {
        context.lake().commit("retract", (base, commit) -> {
            for (Delivery delivery : chosen) {
                boolean retracted = base.rows(Table.RETRACTIONS, sourceName).containsKey(delivery.number());
                if (undo && retracted) {
                    commit.remove(Table.RETRACTIONS, sourceName, delivery.number());
                } else if (!undo && !retracted) {
                    commit.put(Table.RETRACTIONS, sourceName, delivery.number(), new Retraction(commit.time()));
                }
            }
        });
        for (Delivery delivery : chosen) {
            context.report()
                    .say("Delivery %s of %s (%s) is %s."
                            .formatted(
                                    delivery.number(),
                                    sourceName,
                                    delivery.path(),
                                    undo ? "not retracted" : "retracted"));
        }
        context.report()
                .add(
                        undo ? "restored" : "retracted",
                        chosen.stream()
                                .map(delivery -> new Chosen(sourceName, delivery.number(), delivery.path()))
                                .toList());
        return 0;
    }

    record Chosen(String source, int delivery, String path) {}

    private List<Delivery> choose(Context context, NavigableMap<Integer, Delivery> all) {
        List<Delivery> candidates = path == null ? List.copyOf(all.values()) : ofPath(context, path, all.values());
        if (numbers.isEmpty()) {
            if (candidates.size() > 1) {
                throw Failure.usage("%s was delivered %s times; choose with --delivery, from %s"
                        .formatted(path, candidates.size(), listed(candidates)));
            }
            return candidates;
        }
        return numbers.stream()
                .distinct()
                .map(number -> candidates.stream()
                        .filter(delivery -> delivery.number() == number)
                        .findFirst()
                        .orElseThrow(() -> Failure.usage("%s has no delivery %s; subak history %s lists them"
                                .formatted(path == null ? sourceName : path, number, sourceName))))
                .toList();
    }

    private static List<Delivery> ofPath(Context context, String typed, Collection<Delivery> all) {
        // A shell completes paths from where it stands, and history shows them from the project.
        Path project = context.project().folder().toAbsolutePath();
        for (Path base : List.of(project, context.environment().folder().toAbsolutePath())) {
            Path wanted = base.resolve(typed).normalize();
            List<Delivery> found = all.stream()
                    .filter(delivery ->
                            project.resolve(delivery.path()).normalize().equals(wanted))
                    .toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        throw Failure.usage(Words.unknown(
                "delivery", typed, all.stream().map(Delivery::path).distinct().toList()));
    }

    private static String listed(List<Delivery> deliveries) {
        return deliveries.stream()
                .map(delivery ->
                        delivery.number() + " (taken " + delivery.takenAt().truncatedTo(ChronoUnit.SECONDS) + ")")
                .collect(joining(", "));
    }
}
