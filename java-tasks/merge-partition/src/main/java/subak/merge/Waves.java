package subak.merge;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import subak.core.Parallel;
import subak.core.lake.DataFile;
import subak.core.project.Field;
import subak.core.task.Resources;
import subak.engine.Sql;
import subak.engine.SqlFailure;

/** Goes through the days that a merge changes, holding the arrivals of only a run of them, a wave, at a time. */
final class Waves {
    /** Making a file costs about as much as writing so many rows. */
    private static final long ROWS_PER_FILE = 20_000;

    /** Beyond this many, it is cheaper to let a wave spill to disk than to read its batches once more. */
    private static final int MOST_WAVES = 24;

    /** About what a value takes while it is sorted into a table. */
    private static final int BYTES_PER_VALUE = 64;

    /** Up to this many days of a wave can each look through all its rows sooner than the rows can be sorted. */
    private static final int FEW_DAYS = 48;

    /** More could overflow the arrays of a day's rows. */
    private static final long MOST_HELD_BYTES = 8L << 30;

    private final Step step;
    private final Changes changes;
    private final BiConsumer<LocalDate, Arrivals> work;
    private final int threads;
    private final long memory;
    private final NavigableSet<LocalDate> left;

    private Waves(Step step, Changes changes, Set<LocalDate> done, BiConsumer<LocalDate, Arrivals> work) {
        this.step = step;
        this.changes = changes;
        this.work = work;
        threads = step.context().resources().threads();
        memory = step.context().resources().duckDb();
        left = new ConcurrentSkipListSet<>(changes.days());
        left.removeAll(done);
    }

    /** Hands over each day that is not done with its arrivals, several at once. It gives up if repeats are left that only a stream can settle. */
    static boolean forEachDay(Step step, Changes changes, Set<LocalDate> done, BiConsumer<LocalDate, Arrivals> work) {
        Waves waves = new Waves(step, changes, done, work);
        if (changes.repeats() != null || suitStreams(step, changes.gains())) {
            waves.throughStreams();
        }
        if (changes.repeats() != null && waves.left.stream().anyMatch(changes.repeats()::occurOn)) {
            return false;
        }
        waves.throughTables();
        return true;
    }

    /** Whether days that gain so many rows keep every thread busy, and each fit in memory. */
    static boolean suitStreams(Step step, Map<LocalDate, Long> gains) {
        return gains.size() >= 2 * step.context().resources().threads()
                && Collections.max(gains.values()) * BYTES_PER_VALUE <= room(step);
    }

    private static long room(Step step) {
        Resources resources = step.context().resources();
        return Math.min(MOST_HELD_BYTES, resources.duckDb() / 2 / resources.threads());
    }

    /** The quicker way, for as long as the rows fit in memory. */
    private void throughStreams() {
        List<List<LocalDate>> waves = cut(
                this::effort,
                Math.floorDiv(left.stream().mapToLong(this::effort).sum() - 1, threads) + 1);
        step.duck().withoutHelperThreads(() -> Parallel.forEach(threads, waves, this::stream));
    }

    private void stream(List<LocalDate> days) {
        try {
            new DayStream(step, changes, room(step), (day, arrivals) -> {
                        work.accept(day, arrivals);
                        left.remove(day);
                    })
                    .run(days);
        } catch (SqlFailure e) {
            // A stream reads a row group while it writes another, which a table need not.
            if (!e.lacksMemory()) {
                throw e;
            }
        }
    }

    private long effort(LocalDate day) {
        long held = step.holds(day)
                ? DataFile.rows(requireNonNull(step.standing().get(day)).files())
                : 0;
        return ROWS_PER_FILE + held + changes.gain(day);
    }

    private void throughTables() {
        String columns = Sql.names(step.eventFields().stream().map(Field::name).toList());
        long fitting =
                memory / (BYTES_PER_VALUE * (step.source().schema().columns().size() + 2L));
        for (List<LocalDate> days : cut(
                changes::gain,
                Math.max(fitting, left.stream().mapToLong(changes::gain).sum() / MOST_WAVES + 1))) {
            String table = step.table(
                    "arrivals",
                    "SELECT " + columns + ", _day FROM " + changes.arrivals(days)
                            + (days.size() > FEW_DAYS ? " ORDER BY _day" : ""));
            Runnable writing = () -> Parallel.forEach(
                    threads,
                    days,
                    day -> work.accept(
                            day,
                            new Arrivals.Query(
                                    "SELECT " + columns + " FROM " + table + " WHERE _day = " + Sql.date(day))));
            step.duck().sideBySide(days.size() >= 2 * threads, writing);
            step.drop(table);
        }
    }

    /** The days that are left, in runs of about one size. A day goes where its middle falls. */
    private List<List<LocalDate>> cut(ToLongFunction<LocalDate> size, long ofWave) {
        Map<Long, List<LocalDate>> waves = new TreeMap<>();
        long before = 0;
        for (LocalDate day : left) {
            waves.computeIfAbsent((before + size.applyAsLong(day) / 2) / ofWave, wave -> new ArrayList<>())
                    .add(day);
            before += size.applyAsLong(day);
        }
        return List.copyOf(waves.values());
    }
}
