package subak.cli.gate;

import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import subak.core.Failure;
import subak.core.Words;
import subak.core.lake.Table;
import subak.core.lake.Waiver;
import subak.core.project.Check;
import subak.core.project.FeatureSet;
import subak.core.task.Context;
import subak.core.task.ProjectCommand;

/** Records in the lake that a check may fail on one day. */
@Command(name = "waive", description = "Lets one check of a feature set fail on one day.")
public final class WaiveCommand extends ProjectCommand {
    @Parameters(paramLabel = "F", description = "The feature set.")
    private String featureSet = "";

    @Option(names = "--date", required = true, paramLabel = "D", order = 1, description = "The snapshot's day.")
    private LocalDate day = LocalDate.EPOCH;

    @Option(
            names = "--check",
            required = true,
            paramLabel = "NAME",
            order = 2,
            description = "The check's name, as its failure gives it.")
    private String check = "";

    @Option(names = "--undo", order = 3, description = "Take the waiver back.")
    private boolean undo;

    @Override
    protected void run(Context context) {
        FeatureSet set = context.project().featureSet(featureSet);
        context.lake().commit("waive", (base, commit) -> {
            SortedSet<String> waived = new TreeSet<>(Waiver.of(base, set.name(), day));
            requireKnown(undo ? waived : waivable(set));
            if (undo ? waived.remove(check) : waived.add(check)) {
                if (waived.isEmpty()) {
                    commit.remove(Table.WAIVERS, set.name(), day);
                } else {
                    commit.put(Table.WAIVERS, set.name(), day, new Waiver(List.copyOf(waived)));
                }
            }
        });
        context.report().say(set.name() + ": " + check + (undo ? " must pass on " : " may fail on ") + day);
    }

    private static SortedSet<String> waivable(FeatureSet set) {
        SortedSet<String> names = set.checks().stream().map(Check::name).collect(Collectors.toCollection(TreeSet::new));
        if (set.source().freshness().errorAfter() != null) {
            names.add(Waiver.FRESHNESS);
        }
        return names;
    }

    private void requireKnown(SortedSet<String> names) {
        if (!names.contains(check)) {
            throw Failure.usage(
                    Set.of(Waiver.FINITE, Waiver.ONE_ROW_PER_ENTITY).contains(check)
                            ? check
                                    + " cannot be waived, because every reader of a snapshot relies on it; correct the definition or the data"
                            : Words.unknown(undo ? "waiver" : "check", check, names));
        }
    }
}
