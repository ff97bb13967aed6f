package subak.merge.keys;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.Parallel;
import subak.core.project.DataType;
import subak.core.task.Context;
import subak.engine.Duck;
import subak.engine.Feed;
import subak.engine.InVector;

/** Makes the run for some rows. */
final class RunBuilder {
    /** Fewer rows are not worth a thread. */
    private static final long ROWS_PER_THREAD = 500_000;

    private final Context context;
    private final Duck duck;
    private final String table;
    private final String query;
    private final List<Place> places = new ArrayList<>();
    private final LongIntHashMap numbers = new LongIntHashMap();

    /** The table has {@code _delivery}, {@code _line}, {@code _day} and {@code _removes}; {@code hash} is SQL over its key. */
    RunBuilder(Context context, String table, String hash) {
        this.context = context;
        this.duck = Duck.of(context);
        this.table = table;
        query =
                "SELECT %s, (_delivery::BIGINT << 32) + (CASE WHEN _removes THEN %s ELSE _day - DATE '1970-01-01' END & 4294967295) FROM %s"
                        .formatted(hash, Place.REMOVALS, table);
    }

    Run build(long seed) {
        int threads = context.resources().threads();
        long rows = duck.number("SELECT count(*) FROM " + table);
        try (Buckets buckets = new Buckets(context.temporaryFile("buckets"), rows)) {
            List<String> parts = parts(rows, threads);
            Runnable dealing = () -> Parallel.forEach(
                    threads, parts, part -> duck.scan(query + part, new Reader(buckets.dealer())::add));
            if (parts.size() > 1) {
                duck.withoutHelperThreads(dealing);
            } else {
                dealing.run();
            }
            return Run.write(context.scratchFile("keys"), seed, places, rows, out -> buckets.drain(threads, out::add));
        }
    }

    /** Ranges of lines, if one batch has most of the rows; each thread then reads row groups of its own. */
    private List<String> parts(long rows, int threads) {
        int count = (int) Math.min(threads, rows / ROWS_PER_THREAD);
        long lines = count < 2 ? 0 : duck.number("SELECT max(_line) FROM " + table);
        if (lines < rows / 2 || count < 2) {
            return List.of("");
        }
        long length = lines / count + 1;
        return LongStream.range(0, count)
                .mapToObj(part -> " WHERE _line >= " + part * length + " AND _line < " + (part + 1) * length)
                .toList();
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
