package subak.merge;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import subak.core.Failure;
import subak.core.lake.Merge;
import subak.core.lake.Partition;
import subak.core.lake.Table;
import subak.core.plan.Dates;
import subak.core.project.Source;
import subak.core.task.Context;
import subak.merge.keys.KeyIndex;

/** Merges batches into day partitions, which depend on the batches alone and not on the runs that merged them. */
public final class MergePartition {
    private static final String TASK = "merge-partition";
    private static final int MOST_STARTS = 10;

    /** A day after the merge; it has no partition if no row is left. */
    private record Day(@Nullable Partition partition, List<Integer> causes) {}

    private MergePartition() {}

    /** Gives whether it succeeded; a failure is in the report. */
    public static boolean run(Context context, Source source, boolean acceptChanges) {
        context.report().add(Summary.LIST, List.of());
        return context.attempt(TASK, source.name(), Dates.UNSTATED, () -> {
            for (int start = 0; start < MOST_STARTS; start++) {
                try (Step step = new Step(context, source, context.lake().head())) {
                    Optional<Long> rows = merge(step, acceptChanges);
                    if (rows.isPresent()) {
                        return rows.get();
                    }
                }
            }
            throw Failure.retry("other runs kept changing " + source.name() + " during the merge; try again");
        });
    }

    /** Gives the rows that it handled, or nothing if a rival got there first. */
    private static Optional<Long> merge(Step step, boolean acceptChanges) {
        if (step.isDone()) {
            return Optional.of(0L);
        }
        step.requireTyped();
        Optional<KeyIndex> index = step.movesRows() && !step.source().key().isEmpty()
                ? Optional.of(new KeyIndex(
                        step.context(),
                        step.source(),
                        step.after().taken(),
                        step.before().through(),
                        step::rows))
                : Optional.empty();
        Tally tally = new Tally();
        SortedMap<LocalDate, Day> days = step.movesRows() ? write(step, index, tally, acceptChanges) : new TreeMap<>();
        if (step.rebuilds()) {
            for (LocalDate day : step.standing().keySet()) {
                days.putIfAbsent(day, new Day(null, List.of()));
            }
        }
        days.entrySet()
                .removeIf(day -> Objects.equals(
                        day.getValue().partition(), step.standing().get(day.getKey())));
        if (!commit(step, days)) {
            return Optional.empty();
        }
        index.ifPresent(KeyIndex::save);
        Summary.report(step, tally, days.keySet());
        return Optional.of(tally.total());
    }

    private static SortedMap<LocalDate, Day> write(
            Step step, Optional<KeyIndex> index, Tally tally, boolean acceptChanges) {
        ConcurrentMap<LocalDate, Optional<Partition>> written = new ConcurrentHashMap<>();
        Changes changes = index.isEmpty()
                ? new UnkeyedMerge(step, tally).changes()
                : new KeyedMerge(step, index.get(), tally).changes(acceptChanges, true);
        if (!new DayWriter(step, changes).write(written)) {
            // Judging every key gives the days that are written the same rows.
            tally.clear();
            changes = new KeyedMerge(step, index.orElseThrow(), tally).changes(acceptChanges, false);
            new DayWriter(step, changes).write(written);
        }
        SortedMap<LocalDate, Day> days = new TreeMap<>();
        changes.causes(step)
                .forEach((day, causes) ->
                        days.put(day, new Day(requireNonNull(written.get(day)).orElse(null), List.copyOf(causes))));
        return days;
    }

    private static boolean commit(Step step, SortedMap<LocalDate, Day> days) {
        String name = step.source().name();
        AtomicBoolean applies = new AtomicBoolean();
        step.context().lake().commit(TASK, (base, commit) -> {
            applies.set(base.row(Table.SOURCES, name).equals(step.merged())
                    && base.rows(Table.PARTITIONS, name).equals(step.standing()));
            if (!applies.get()) {
                return;
            }
            commit.put(Table.SOURCES, name, step.goal());
            SortedMap<LocalDate, List<Integer>> causes = new TreeMap<>();
            days.forEach((day, change) -> {
                causes.put(day, change.causes());
                if (change.partition() == null) {
                    commit.remove(Table.PARTITIONS, name, day);
                } else {
                    commit.put(Table.PARTITIONS, name, day, change.partition());
                }
            });
            if (!causes.isEmpty()) {
                commit.put(Table.MERGES, name, commit.number(), new Merge(causes, step.rebuilds()));
            }
        });
        return applies.get();
    }
}
