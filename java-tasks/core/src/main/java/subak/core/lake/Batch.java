package subak.core.lake;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The typed rows that a delivery brings: the source's columns, then {@link #LINE}, {@link #DAY} and {@link #REMOVES}.
 * Rejected rows are left out, and so are filtered ones unless the source has a key. The rows of a big file lie in long
 * runs of lines, but only {@link #LINE} tells their order.
 *
 * @param reading the {@link Source#reading} that it was typed under
 * @param accepted includes the deletions
 * @param removals the rows of the file that remove their key: the deleted and the filtered
 * @param firstDay the earliest {@link #DAY} of the rows that remove nothing; null, like the last, if there is none
 * @param replacesLine the line at which the delivery that this one extends had ended in the middle of a row
 * @param rejects one row for each failure: file, line, column, check, value, and whether it set its row aside
 */
public record Batch(
        String reading,
        DataFile file,
        long accepted,
        long filtered,
        long rejected,
        long removals,
        @Nullable LocalDate firstDay,
        @Nullable LocalDate lastDay,
        @Nullable Long replacesLine,
        @Nullable DataFile rejects)
        implements Row {
    /** A BIGINT: the physical line where the row starts, from 1, or its position where the format has no lines. */
    public static final String LINE = "_line";

    /** A DATE: the event's day in the project's zone. It is null for a removal that has no time. */
    public static final String DAY = "_day";

    /** A BOOLEAN: whether the row removes its key if it wins. */
    public static final String REMOVES = "_removes";

    @Override
    public List<DataFile> holds() {
        return rejects == null ? List.of(file) : List.of(file, rejects);
    }
}
