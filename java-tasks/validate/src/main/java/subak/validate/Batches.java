package subak.validate;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.DataType;
import subak.engine.ColumnValues;
import subak.engine.Duck;
import subak.engine.InVector;
import subak.engine.pages.IndexedChunk;
import subak.engine.pages.PagedFile;
import subak.engine.pages.Unpacker;
import subak.engine.pages.UnusualFile;

/** A snapshot's rows, some at a time. */
interface Batches {
    /** Puts the next rows' columns in the array and says how many rows they are; negative at the end. */
    int next(ColumnValues[] columns);

    /** The same rows, with their digests as the last column. */
    default Batches with(IntBuffer digests) {
        return columns -> {
            int rows = next(columns);
            if (rows >= 0) {
                columns[columns.length - 1] = new DigestColumn(digests.slice(digests.position(), rows));
                digests.position(digests.position() + rows);
            }
            return rows;
        };
    }

    static Batches of(Duck.Chunks chunks, List<DataType> types) {
        return columns -> {
            DuckDBDataChunkReader chunk = chunks.next();
            if (chunk == null) {
                return -1;
            }
            Arrays.setAll(columns, column -> new InVector(chunk, column, types.get(column)));
            return (int) chunk.rowCount();
        };
    }

    /** The first columns, a row group at a time, if each fits in {@code memory}. */
    static Batches of(PagedFile file, Unpacker unpacker, int width, long memory) {
        AtomicInteger groups = new AtomicInteger();
        return columns -> {
            int group = groups.getAndIncrement();
            if (group == file.rowGroups()) {
                return -1;
            }
            if (file.unpackedBytes(group) + (long) file.rows(group) * width * Integer.BYTES > memory) {
                throw new UnusualFile("a row group is too large");
            }
            for (int column = 0; column < width; column++) {
                IndexedChunk chunk = group == 0 ? new IndexedChunk() : (IndexedChunk) columns[column];
                chunk.load(file, group, column, unpacker);
                columns[column] = chunk;
            }
            return file.rows(group);
        };
    }
}
