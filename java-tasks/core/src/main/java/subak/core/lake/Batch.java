package subak.core.lake;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import subak.core.project.Format;
import subak.core.project.Source;

/**
 * The typed rows that a delivery brings: the source's columns, then {@link #LINE}, {@link #DAY} and {@link #REMOVES}.
 * Rejected rows are left out, and so are filtered ones unless the source has a key. The rows of a big file lie in long
 * runs of lines, but only {@link #LINE} tells their order.
 *
 * @param reading the {@link Source#reading} that it was typed under
 * @param feed null if it was read in the source's own format and zone
 * @param accepted includes the deletions
 * @param removals the rows of the file that remove their key: the deleted and the filtered
 * @param firstDay the earliest {@link #DAY} of the rows that remove nothing; null, like the last, if there is none
 * @param replacesLine the line at which the delivery that this one extends had ended in the middle of a row
 * @param rejects one row for each failure: file, line, column, check, value, and whether it set its row aside
 */
public record Batch(
        String reading,
        @Nullable Feed feed,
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

    /** The format and zone of the glob that a delivery came by. They outlast the glob. */
    public record Feed(Format format, ZoneId zone) {}

    /** A test of whether a batch was typed as the source now is. */
    public static Predicate<Batch> typedAs(Source source) {
        Set<String> readings = source.readings();
        Map<Feed, String> kept = new HashMap<>();
        return batch -> readings.contains(batch.reading)
                || (batch.feed != null
                        && batch.reading.equals(
                                kept.computeIfAbsent(batch.feed, feed -> source.reading(feed.format(), feed.zone()))));
    }

    @Override
    public List<DataFile> holds() {
        return rejects == null ? List.of(file) : List.of(file, rejects);
    }
}
