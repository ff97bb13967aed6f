package subak.extract.judge;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of the rows of one file.
 *
 * @param typed a local Parquet file, as {@link Batch} describes it
 * @param failures a local Parquet file with a row for each failure, if there was any
 * @param findings a line for each check that failed, whether or not it stops anything
 * @param failsAsWhole whether a check of the whole file failed that is more than a warning
 * @param fields the names of the fields that the file had
 */
public record Judgement(
        Path typed,
        Tally tally,
        boolean finishesRow,
        @Nullable Path failures,
        long failureCount,
        List<String> findings,
        boolean failsAsWhole,
        List<String> fields) {
    /** The rows by what became of them; {@code kept} are those of the typed file. */
    public record Tally(
            long read,
            long filtered,
            long rejected,
            long kept,
            long removals,
            @Nullable LocalDate firstDay,
            @Nullable LocalDate lastDay) {
        public long accepted() {
            return read - filtered - rejected;
        }
    }
}
