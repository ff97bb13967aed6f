package subak.merge;

import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import subak.core.lake.Batch;
import subak.engine.Sql;

/** Cuts the days that a merge changes into runs, whose arrivals are held in memory one run at a time. */
final class Waves {
    /** Small waves use the same memory again, which is much quicker than touching more. */
    private static final long USUAL_ROWS = 2_000_000;
    /** Beyond this many, it is cheaper to let a wave spill to disk than to read its batches once more. */
    private static final int MOST_WAVES = 24;
    /** About what a value takes while it is sorted into a table. */
    private static final int BYTES_PER_VALUE = 64;

    private Waves() {}

    /** A wave reads each row group that reaches into it, so it should be a few times as long as they are. */
    static List<List<LocalDate>> of(Step step, Changes changes) {
        long total =
                changes.gains().values().stream().mapToLong(Long::longValue).sum();
        long fitting = step.context().resources().duckDb()
                / (BYTES_PER_VALUE * (step.source().schema().columns().size() + 2L));
        long most = Math.max(fitting, total / MOST_WAVES);
        long fewestDays = total > USUAL_ROWS ? 2 * daysOfRowGroup(step) : 0;
        List<List<LocalDate>> waves = new ArrayList<>();
        List<LocalDate> wave = new ArrayList<>();
        long rows = 0;
        for (LocalDate day : changes.causes().keySet()) {
            if (wave.isEmpty()
                    || rows > most
                    || (rows > USUAL_ROWS && ChronoUnit.DAYS.between(wave.get(0), day) >= fewestDays)) {
                wave = new ArrayList<>();
                waves.add(wave);
                rows = 0;
            }
            wave.add(day);
            rows += changes.gains().getOrDefault(day, 0L);
        }
        return waves;
    }

    /** From the first day to the last, on average. */
    private static long daysOfRowGroup(Step step) {
        List<Path> files = step.context()
                .lake()
                .local(step.news().stream().map(step::batch).map(Batch::file).toList());
        return step.duck().number("""
                SELECT ceil(avg(TRY_CAST(stats_max AS DATE) - TRY_CAST(stats_min AS DATE)))::BIGINT
                FROM parquet_metadata(%s) WHERE path_in_schema = '%s'""".formatted(Sql.paths(files), Batch.DAY));
    }
}
