package subak.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.Field;

/** Some of a query's rows, which one thread holds in the chunks that DuckDB gave until it has used them. */
public final class HeldRows implements AutoCloseable {
    private final List<Field> fields;
    private final RowCopy copy;
    private final Map<Integer, Held> chunks = new HashMap<>();
    private int lastNumber;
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

    /** Holds the chunk that the result last gave, until its rows are used, and gives its number. */
    public int add(Duck.Chunks result) {
        Held held = new Held(result.keep(), fields);
        chunks.put(++lastNumber, held);
        bytes += held.bytes;
        return lastNumber;
    }

    /** About how much memory the rows take. */
    public long bytes() {
        return bytes;
    }

    /** Lends a copy of some rows, and then lets go of them. */
    public void use(RowRuns rows, Consumer<RowCopy> user) {
        copy.clear(rows.rows());
        List<Integer> usedUp = new ArrayList<>();
        for (int first = 0, end; first < rows.size(); first = end) {
            end = rows.endOfChunk(first);
            Held held = requireNonNull(chunks.get(rows.chunk(first)));
            held.unused -= copy.take(held.vectors, rows, first, end);
            if (held.unused == 0) {
                usedUp.add(rows.chunk(first));
            }
        }
        user.accept(copy);
        usedUp.forEach(this::release);
    }

    private void release(int number) {
        Held held = requireNonNull(chunks.remove(number));
        DriverInternals.destroy(held.chunk);
        bytes -= held.bytes;
    }

    @Override
    public void close() {
        List.copyOf(chunks.keySet()).forEach(this::release);
    }
}
