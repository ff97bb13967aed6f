package subak.merge.keys;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.Parallel;
import subak.core.project.DataType;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.InVector;

/** Makes the run for some rows. */
final class RunBuilder {

    private final Context context;
    private final Duck duck;
    private final String select;
    private final List<Place> places = new ArrayList<>();
    private final LongIntHashMap numbers = new LongIntHashMap();

    /** {@code hash} is SQL over a row's key. */
    RunBuilder(Context context, String hash) {
        this.context = context;
        this.duck = Duck.of(context);
        select =
                "SELECT %s, (_delivery::BIGINT << 32) + (CASE WHEN _removes THEN %s ELSE _day - DATE '1970-01-01' END & 4294967295) FROM "
                        .formatted(hash, Place.REMOVALS);
    }

    /** Reads each table on a thread of its own. They have so many rows in all, with {@code _delivery}, {@code _day} and {@code _removes}. */
    Run build(List<String> tables, long rows, long seed) {
        int threads = context.resources().threads();

        try (Buckets buckets = new Buckets(context.temporaryFile("buckets"), rows)) {
            Runnable dealing = () -> Parallel.forEach(
                    threads, tables, table -> duck.scan(select + table, new Reader(buckets.dealer())::add));
            duck.sideBySide(tables.size() > 1, dealing);
            return Run.write(context.scratchFile("keys"), seed, places, rows, out -> buckets.drain(threads, out::add));
        }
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
        private final long[] packedPlaces = new long[Feed.CHUNK];
        private final LongIntHashMap known = new LongIntHashMap();

        Reader(Buckets.Dealer dealer) {
            this.dealer = dealer;
        }

        void add(DuckDBDataChunkReader chunk) {
            int count = (int) chunk.rowCount();
            new InVector(chunk, 0, DataType.BIGINT).words(0, count, hashes);
            new InVector(chunk, 1, DataType.BIGINT).words(0, count, packedPlaces);
            for (int row = 0; row < count; ) {
                int number = known.getOrDefault(packedPlaces[row], -1);
                if (number < 0) {
                    number = number(packedPlaces[row]) & Run.PLACE_MASK;
                    known.put(packedPlaces[row], number);
                }
                row = addAtOnePlace(row, count, number);
            }
        }

        /** Gives the first row that lies elsewhere. */
        private int addAtOnePlace(int first, int count, int number) {
            int row = first;
            for (; row < count && packedPlaces[row] == packedPlaces[first]; row++) {
                dealer.add(hashes[row] << Run.PLACE_BITS | number);
            }
            return row;
        }
    }
}
