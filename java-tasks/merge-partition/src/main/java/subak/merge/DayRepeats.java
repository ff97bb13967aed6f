package subak.merge;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.project.Source;
import subak.engine.RowCopy;
import subak.engine.RowOrder;

/**
 * Settles the events that were sent again with their old time. Sorting their day puts them side by side, and with no
 * sequence the last one wins, so they need not be looked for in the batches.
 */
final class DayRepeats {
    /** An event that was sent 32 times makes about so many ties for each of its repeats. */
    private static final int TIES_PER_REPEAT = 16;

    private final Tally tally;
    private final Map<LocalDate, Long> expected;
    private final int width;
    private final int time;
    private final List<Integer> key;
    private final Queue<Changes.Share> lost = new ConcurrentLinkedQueue<>();

    /** @param expected by day, how many of its rows repeat a key that has rows nowhere else */
    DayRepeats(Source source, Map<LocalDate, Long> expected, Tally tally) {
        this.tally = tally;
        this.expected = expected;
        List<String> columns = source.schema().names();
        width = columns.size();
        time = columns.indexOf(source.time());
        key = source.key().stream().map(columns::indexOf).toList();
    }

    boolean occurOn(LocalDate day) {
        return expected.containsKey(day);
    }

    /**
     * A day's winners, in the events' order; nothing if sorting does not find all its repeats, as when one has another time.
     * The rows have {@link KeyedMerge#ROW} after the source's columns. Any thread may ask, for a day of its own.
     */
    Optional<int[]> winners(LocalDate day, RowCopy rows) {
        long repeats = requireNonNull(expected.get(day));
        RowOrder order = rows.by(time);
        if (order.tiedPairs() > rows.size() + TIES_PER_REPEAT * repeats) {
            return Optional.empty();
        }
        Losers losers = new Losers(rows);
        int[] winners = order.settled(
                rows.order(Stream.concat(key.stream(), Stream.of(width)).toList()), losers::losesTo);
        if (rows.size() - winners.length != repeats) {
            return Optional.empty();
        }
        tally.add(Tally.Outcome.NEW, -repeats);
        tally.add(Tally.Outcome.REPEATS, repeats - losers.replaced);
        tally.add(Tally.Outcome.REPLACEMENTS, losers.replaced);
        for (IntLongCursor each : losers.byDelivery) {
            lost.add(new Changes.Share(day, each.key, each.value));
        }
        return Optional.of(winners);
    }

    List<Changes.Share> lost() {
        return List.copyOf(lost);
    }

    private final class Losers {
        private final RowCopy rows;
        private final IntLongHashMap byDelivery = new IntLongHashMap();
        private final int[] keyColumns = key.stream().mapToInt(column -> column).toArray();
        private final int[] others = IntStream.range(0, width)
                .filter(column -> !key.contains(column))
                .toArray();
        private long replaced;

        Losers(RowCopy rows) {
            this.rows = rows;
        }

        boolean losesTo(int row, int next) {
            if (!rows.same(keyColumns, row, next)) {
                return false;
            }
            byDelivery.addTo((int) (rows.number(width, row) >> KeyedMerge.LINE_BITS), 1);
            replaced += rows.same(others, row, next) ? 0 : 1;
            return true;
        }
    }
}
