package subak.engine;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;

/** One column of a chunk that DuckDB gives. It is valid until the next chunk, and a null row holds anything. */
public final class InVector implements ColumnValues {
    private final ByteBuffer data;
    private final LongBuffer longs;
    private final @Nullable ByteBuffer validity;
    private final int width;
    private final boolean text;

    public InVector(DuckDBDataChunkReader chunk, int column, DataType type) {
        DuckDBReadableVector vector = chunk.vector(column);
        data = (ByteBuffer) DriverInternals.READ_DATA.get(vector);
        longs = data.asLongBuffer();
        validity = (ByteBuffer) DriverInternals.READ_VALIDITY.get(vector);
        text = type.equals(DataType.STRING);
        width = DriverInternals.width(type);
    }

    @Override
    public boolean isNull(int row) {
        return validity != null && (validity.get(row >> 3) & (1 << (row & 7))) == 0;
    }

    public boolean mayHaveNulls() {
        return validity != null;
    }

    /** Gives the {@link #bits} of some rows, which ascend. */
    public void bits(int[] rows, int count, long[] into) {
        if (width == Long.BYTES && count > 0 && rows[count - 1] == count - 1) {
            longs.get(0, into, 0, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            into[i] = bits(rows[i]);
        }
    }

    @Override
    public long bits(int row) {
        return switch (width) {
            case 8 -> data.getLong(row * 8);
            case 4 -> data.getInt(row * 4);
            case 16 -> data.getLong(row * 16);
            case 2 -> data.getShort(row * 2);
            default -> data.get(row);
        };
    }

    @Override
    public long highBits(int row) {
        return width == 16 ? data.getLong(row * 16 + 8) : bits(row) >> 63;
    }

    /** The exact number that two halves make. */
    public static BigInteger wholeNumber(long low, long high) {
        return new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }

    /** Whether a string with these {@link #bits} lies whole, padded with zeros, in them and its {@link #highBits}. */
    public static boolean isInline(long bits) {
        return (int) bits <= DriverInternals.LONGEST_INLINE;
    }

    /** Copies some rows' {@link #bits} and, for a type of 16 bytes, each one's {@link #highBits} after them. */
    public void words(int first, int count, long[] into) {
        if (width == Integer.BYTES) {
            int[] narrow = new int[count];
            data.asIntBuffer().get(first, narrow);
            widen(narrow, into);
        } else {
            words(first, count, into, 0);
        }
    }

    void words(int first, int count, long[] into, int at) {
        if (width >= Long.BYTES) {
            longs.get(first * width / Long.BYTES, into, at, count * width / Long.BYTES);
            return;
        }
        for (int row = 0; row < count; row++) {
            into[at + row] = bits(first + row);
        }
    }

    /** About the memory that it takes, with the long strings of its first rows. */
    long bytes(int rows) {
        long bytes = (long) Math.max(width, Long.BYTES) * Feed.CHUNK;
        for (int row = 0; text && row < rows; row++) {
            int length = data.getInt(row * 16);
            bytes += length > DriverInternals.LONGEST_INLINE && !isNull(row) ? length : 0;
        }
        return bytes;
    }

    private static void widen(int[] values, long[] into) {
        for (int i = 0; i < values.length; i++) {
            into[i] = values[i];
        }
    }

    @Override
    public int equalRows(int row, ColumnValues values, int otherRow, int count) {
        InVector other = (InVector) values;
        for (int i = 0; i < count; i++) {
            int mine = row + i;
            int theirs = otherRow + i;
            boolean absent = isNull(mine);
            if (absent != other.isNull(theirs)
                    || !(sameBytes(mine, other, theirs) || absent || sameLongText(mine, other, theirs))) {
                return i;
            }
        }
        return count;
    }

    private boolean sameBytes(int row, InVector other, int otherRow) {
        return bits(row) == other.bits(otherRow) && (width < 16 || highBits(row) == other.highBits(otherRow));
    }

    private boolean sameLongText(int row, InVector other, int otherRow) {
        return text
                && !isInline(bits(row))
                && bits(row) == other.bits(otherRow)
                && Arrays.equals(utf8(row), other.utf8(otherRow));
    }

    @Override
    public byte[] utf8(int row) {
        return utf8(data, row);
    }

    static byte[] utf8(ByteBuffer data, int row) {
        if (!isInline(data.getLong(row * 16))) {
            return DriverInternals.longText(data, row);
        }
        byte[] bytes = new byte[data.getInt(row * 16)];
        data.get(row * 16 + 4, bytes);
        return bytes;
    }
}
