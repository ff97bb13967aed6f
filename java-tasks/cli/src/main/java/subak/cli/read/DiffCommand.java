package subak.cli.read;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import subak.cli.table.TableOutput;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Snapshot;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;
import subak.engine.Duck;
import subak.engine.LakeTables;

@Command(name = "diff", description = "Prints the values that changed between two versions of a snapshot.")
public final class DiffCommand extends ProjectCommand {
    @Mixin
    private SnapshotArguments snapshot = new SnapshotArguments();

    @Option(
            names = "--versions",
            paramLabel = "A B",
            arity = "2",
            hideParamSyntax = true,
            order = 11,
            description = "The versions to compare. Default: the last two.")
    private List<Integer> numbers = new ArrayList<>();

    @Mixin
    private TableOutput output = new TableOutput();

    private record Step(int version, long changedEntities, String cause, List<Explanations.Cause> deliveries) {}

    @Override
    public void prepare() {
        Duck.preload();
    }

    @Override
    protected void run(Context context) {
        if (numbers.size() > 2) {
            throw Failure.usage("give --versions once");
        }
        Datasets datasets = new Datasets(context.project(), context.lake().head());
        String set = snapshot.set;
        LocalDate day = snapshot.day(datasets, context.report());
        List<Snapshot.Version> all = datasets.snapshot(set, day).versions();
        Snapshot.Version before =
                numbers.isEmpty() ? all.get(Math.max(0, all.size() - 2)) : datasets.version(set, day, numbers.get(0));
        Snapshot.Version after =
                numbers.isEmpty() ? all.get(all.size() - 1) : datasets.version(set, day, numbers.get(1));
        context.report().put("versions", List.of(before.number(), after.number()));
        if (all.size() == 1) {
            output.note(context, set + " " + day + " has only one version.");
        }

        Explanations explanations = new Explanations(context.lake(), datasets.manifest());
        List<Step> steps = new ArrayList<>();
        int last = Math.max(all.indexOf(before), all.indexOf(after));
        for (int index = Math.min(all.indexOf(before), all.indexOf(after)) + 1; index <= last; index++) {
            Snapshot.Version version = all.get(index);
            String cause = explanations.ofVersion(set, day, all.get(index - 1), version);
            steps.add(new Step(
                    version.number(), version.changedEntities(), cause, explanations.deliveries(set, version)));
            output.note(
                    context,
                    "Version " + version.number() + " of " + day + " changed "
                            + Words.count(version.changedEntities(), "entity") + ", after " + cause + ".");
        }
        context.report().add("causes", steps);

        LakeTables tables = new LakeTables(context.lake(), datasets.manifest());
        output.print(
                context,
                new Difference(
                                Difference.Side.of("a", datasets.definition(set, before), tables, before),
                                Difference.Side.of("b", datasets.definition(set, after), tables, after))
                        .sql());
    }
}
