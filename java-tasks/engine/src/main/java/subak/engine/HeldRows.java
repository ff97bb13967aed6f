package subak.engine;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntStack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.Field;

/** Some of a query's rows, which one thread holds in the chunks that DuckDB gave until it has used them. */
public final class HeldRows implements AutoCloseable {
    /** More would overflow the rows' numbers. */
    public static final long MOST_BYTES = 8L << 30;

    private static final int PLACE_BITS = Integer.numberOfTrailingZeros(Feed.CHUNK);

    private final List<Field> fields;
    private final RowCopy copy;
    private final Map<Integer, Held> chunks = new HashMap<>();
    private final IntStack freeNumbers = new IntStack();
    private long bytes;

    private static final class Held {
        private final DuckDBDataChunkReader chunk;
        private final InVector[] vectors;
        private final long bytes;
        private int unused;

        Held(DuckDBDataChunkReader chunk, List<Field> fields) {
            this.chunk = chunk;
            unused = (int) chunk.rowCount();
            vectors = new InVector[fields.size()];
            long all = 0;
            for (int column = 0; column < vectors.length; column++) {
                vectors[column] = new InVector(chunk, column, fields.get(column).type());
                all += vectors[column].bytes(unused);
            }
            bytes = all;
        }
    }

    /** The fields are the query's first. */
    public HeldRows(List<Field> fields) {
        this.fields = fields;
        copy = new RowCopy(fields);
    }

    /** Holds the chunk that the result last gave. Its rows are numbered on from the one returned. */
    public int add(Duck.Chunks result) {
        int number = freeNumbers.isEmpty() ? chunks.size() : freeNumbers.pop();
        Held held = new Held(result.keep(), fields);
        chunks.put(number, held);
        bytes += held.bytes;
        return number << PLACE_BITS;
    }

    /** About how much memory the rows take. */
    public long bytes() {
        return bytes;
    }

    /** Lends a copy of some rows, given in the order in which they came, and then lets go of them. It spoils the array. */
    public void use(int[] rows, Consumer<RowCopy> user) {
        copy.clear(rows.length);
        List<Integer> usedUp = new ArrayList<>();
        for (int first = 0, end; first < rows.length; first = end) {
            int number = rows[first] >> PLACE_BITS;
            end = toPlaces(rows, first);
            Held held = requireNonNull(chunks.get(number));
            copy.take(held.vectors, rows, first, end);
            held.unused -= end - first;
            if (held.unused == 0) {
                usedUp.add(number);
            }
        }
        user.accept(copy);
        usedUp.forEach(this::release);
    }

    /** Turns the numbers of one chunk's rows into their places there, and gives the index after them. */
    private static int toPlaces(int[] rows, int first) {
        int number = rows[first] >> PLACE_BITS;
        int end = first;
        for (; end < rows.length && rows[end] >> PLACE_BITS == number; end++) {
            rows[end] &= Feed.CHUNK - 1;
        }
        return end;
    }

    private void release(int number) {
        Held held = requireNonNull(chunks.remove(number));
        DriverInternals.destroy(held.chunk);
        bytes -= held.bytes;
        freeNumbers.push(number);
    }

    @Override
    public void close() {
        List.copyOf(chunks.keySet()).forEach(this::release);
    }
}
