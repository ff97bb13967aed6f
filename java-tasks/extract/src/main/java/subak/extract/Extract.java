package subak.extract;

import java.util.List;
import java.util.OptionalLong;
import subak.core.Failure;
import subak.core.lake.Manifest;
import subak.core.plan.Dates;
import subak.core.project.Lookup;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.extract.inbox.Checksums;
import subak.extract.inbox.Inbox;
import subak.extract.pull.Pulls;

/** Takes new deliveries into the lake as typed batches. */
public final class Extract {
    private static final int MOST_RACES = 10;

    /**
     * What an extract would do for a source, apart from pulling.
     *
     * @param files the new and the changed files, in order
     * @param replays how many kept deliveries would be read again, because the definition changed
     * @param lookups the lookups whose file or definition changed
     */
    public record Waiting(List<String> files, int replays, List<String> lookups) {}

    private Extract() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, Source source, Dates dates) {
        return context.attempt("extract", source.name(), dates, () -> {
            Lookups.neededBy(context.project(), source).forEach(lookup -> Lookups.take(context, lookup));
            for (int race = 0; race < MOST_RACES; race++) {
                Manifest manifest = context.lake().lastSeen();
                OptionalLong rows =
                        new Intake(context, source, manifest, Pulls.of(context, source, manifest, dates)).run();
                if (rows.isPresent()) {
                    return rows.getAsLong();
                }
            }
            throw Failure.retry("other writers changed " + source.name() + " " + MOST_RACES
                    + " times during this extract; try again");
        });
    }

    /** Looks without writing anything. */
    public static Waiting waiting(Context context, Source source, Manifest manifest) {
        Readings readings = new Readings(context, source);
        return new Waiting(
                new Arrivals(context, source, manifest, readings)
                        .waiting().stream().map(Inbox.Item::path).toList(),
                readings.outdated(manifest).size(),
                Lookups.neededBy(context.project(), source).stream()
                        .filter(lookup -> Lookups.isDue(
                                context,
                                manifest,
                                lookup,
                                new Checksums(context.lake().store(), lookup.name())))
                        .map(Lookup::name)
                        .toList());
    }
}
