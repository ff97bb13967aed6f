package subak.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import subak.core.Failure;
import subak.core.project.DataType;

/**
 * What Subak needs of the DuckDB driver beyond its public API; the tests hold each to the pinned version. The driver's
 * accessors take a lock or make an object for every value, which costs more than all of Subak's work on it, so the
 * vectors' memory, laid out as the C API documents, is used directly.
 */
final class DriverInternals {
    /** A string is 16 bytes: its length, then its bytes if they fit, or else a pointer. */
    static final int LONGEST_INLINE = 12;

    static final VarHandle READ_DATA = field(DuckDBReadableVector.class, "data", ByteBuffer.class);
    static final VarHandle READ_VALIDITY = field(DuckDBReadableVector.class, "validity", ByteBuffer.class);
    static final VarHandle WRITE_DATA = field(DuckDBWritableVector.class, "data", ByteBuffer.class);
    static final VarHandle WRITE_VALIDITY = field(DuckDBWritableVector.class, "validity", ByteBuffer.class);

    private static final MethodHandle LONG_TEXT = longTextReader();
    private static final VarHandle CURRENT_CHUNK =
            field(DuckDBChunkedResult.class, "currentChunk", DuckDBDataChunkReader.class);

    private DriverInternals() {}

    /** A string's bytes, from a vector's data. */
    static byte[] longText(ByteBuffer data, int row) {
        try {
            return (byte[]) LONG_TEXT.invokeExact(data, (long) row);
        } catch (Throwable e) {
            throw Failure.of(e);
        }
    }

    /** A failure shows when DuckDB is opened. */
    static void loadLibrary() {
        try {
            MethodHandles.lookup().ensureInitialized(DuckDBBindings.class);
            MethodHandles.lookup().ensureInitialized(DuckDBDriver.class);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The bytes that one value takes. */
    static int width(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case INT, DATE -> 4;
            case BIGINT, DOUBLE, TIMESTAMP -> 8;
            case STRING -> 16;
            case DECIMAL -> type.precision() <= 4 ? 2 : type.precision() <= 9 ? 4 : type.precision() <= 18 ? 8 : 16;
        };
    }

    /** The longs that hold one value. */
    static int words(DataType type) {
        return width(type) == 16 ? 2 : 1;
    }

    /** The driver ends a stream that has failed as if it had run out of rows. */
    static void throwIfFailed(DuckDBChunkedResult result) throws SQLException {
        call(result, "checkError");
    }

    /** The driver destroys a chunk when the next is asked for. The C API lets it live until {@link #destroy}. */
    static DuckDBDataChunkReader takeChunk(DuckDBChunkedResult result) {
        return (DuckDBDataChunkReader) CURRENT_CHUNK.getAndSet(result, (DuckDBDataChunkReader) null);
    }

    static void destroy(DuckDBDataChunkReader chunk) {
        try {
            call(chunk, "closeAndDestroy");
        } catch (SQLException e) {
            throw SqlFailure.from(e);
        }
    }

    private static void call(Object target, String name) throws SQLException {
        try {
            Method method = target.getClass().getDeclaredMethod(name);
            method.setAccessible(true);
            method.invoke(target);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e);
        }
    }

    private static MethodHandle longTextReader() {
        try {
            return MethodHandles.privateLookupIn(DuckDBBindings.class, MethodHandles.lookup())
                    .findStatic(
                            DuckDBBindings.class,
                            "duckdb_vector_get_string",
                            MethodType.methodType(byte[].class, ByteBuffer.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this DuckDB driver reads strings differently", e);
        }
    }

    private static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this DuckDB driver lays out its vectors differently", e);
        }
    }
}
