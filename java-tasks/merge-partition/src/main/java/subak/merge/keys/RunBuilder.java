package subak.merge.keys;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongLongCursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.Parallel;
import subak.core.project.DataType;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.InVector;
import subak.engine.RowOrder;

/** Makes the run for some rows. */
final class RunBuilder {
    /** @param counts how many rows lie at each place */
    record Built(Run run, Map<Place, Long> counts) {}

    private final Context context;
    private final Duck duck;
    private final String select;
    private final int placeMask;
    private final List<Place> places = new ArrayList<>();
    private final List<Reader> readers = Collections.synchronizedList(new ArrayList<>());
    private final LongIntHashMap numbers = new LongIntHashMap();

    /** {@code hash} is SQL for 64 bits of a row's key. */
    RunBuilder(Context context, String hash, long mostPlaces) {
        placeMask = (int) Math.min(Run.PLACE_MASK, 2 * Long.highestOneBit(mostPlaces | 1) - 1);
        this.context = context;
        this.duck = Duck.of(context);
        select = "SELECT " + hash + ", _delivery, CASE WHEN _removes THEN DATE '-infinity' ELSE _day END FROM ";
    }

    /** Reads each table on a thread of its own. They have so many rows in all, with {@code _delivery}, {@code _day} and {@code _removes}. */
    Built build(List<String> tables, long rows, long seed) {
        int threads = context.resources().threads();

        try (Buckets buckets = new Buckets(context.temporaryFile("buckets"), rows, placeMask)) {
            Runnable dealing =
                    () -> Parallel.forEach(threads, tables, table -> duck.scan(select + table, reader(buckets)::add));
            duck.sideBySide(tables.size() > 1, dealing);
            return new Built(
                    Run.write(
                            context.scratchFile("keys"),
                            seed,
                            places,
                            placeMask,
                            rows,
                            out -> buckets.drain(threads, out::add)),
                    counts());
        }
    }

    private Map<Place, Long> counts() {
        Map<Place, Long> counts = new HashMap<>();
        for (Reader reader : readers) {
            for (LongLongCursor each : reader.counts) {
                counts.merge(Place.of(each.key), each.value, Long::sum);
            }
        }
        return counts;
    }

    private Reader reader(Buckets buckets) {
        Reader reader = new Reader(buckets.dealer());
        readers.add(reader);
        return reader;
    }

    private synchronized int number(long place) {
        int number = numbers.getOrDefault(place, places.size());
        if (number == places.size()) {
            numbers.put(place, number);
            places.add(Place.of(place));
        }
        return number;
    }

    private final class Reader {
        private final Buckets.Dealer dealer;
        private final long[] hashes = new long[Feed.CHUNK];
        private final long[] deliveries = new long[Feed.CHUNK];
        private final long[] days = new long[Feed.CHUNK];
        private final LongLongHashMap counts = new LongLongHashMap();
        private final LongIntHashMap known = new LongIntHashMap();

        Reader(Buckets.Dealer dealer) {
            this.dealer = dealer;
        }

        void add(DuckDBDataChunkReader chunk) {
            int count = (int) chunk.rowCount();
            new InVector(chunk, 0, DataType.BIGINT).words(0, count, hashes);
            new InVector(chunk, 1, DataType.INT).words(0, count, deliveries);
            new InVector(chunk, 2, DataType.DATE).words(0, count, days);
            for (int row = 0, endOfDelivery = 0, end; row < count; row = end) {
                if (row == endOfDelivery) {
                    endOfDelivery = RowOrder.endOfTie(deliveries, row, count);
                }
                end = RowOrder.endOfTie(days, row, endOfDelivery);
                long place = Place.packed((int) deliveries[row], (int) days[row]);
                counts.addTo(place, end - row);
                deal(row, end, numberOf(place));
            }
        }

        private int numberOf(long place) {
            int number = known.getOrDefault(place, -1);
            if (number < 0) {
                number = number(place) & placeMask;
                known.put(place, number);
            }
            return number;
        }

        private void deal(int first, int end, int place) {
            for (int row = first; row < end; row++) {
                dealer.add(((hashes[row] >>> 1) & ~placeMask) | place);
            }
        }
    }
}
