package subak.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;

/** One column of a chunk that DuckDB takes. Values are as {@link InVector} describes them, and not null until set so. */
public final class OutVector {
    private final DuckDBWritableVector vector;
    private final ByteBuffer data;
    private final int width;
    private final long[] valid = new long[Feed.CHUNK / Long.SIZE];

    /** The strings too long to lie in the vector itself, which only DuckDB can place. */
    private byte @Nullable [][] longStrings;

    OutVector(DuckDBWritableVector vector, DataType type) {
        this.vector = vector;
        data = (ByteBuffer) DriverInternals.WRITE_DATA.get(vector);
        width = DriverInternals.width(type);
        Arrays.fill(valid, -1L);
    }

    public void setNull(int row) {
        valid[row >> 6] &= ~(1L << row);
    }

    /** With no branch. The count is not negative. */
    public void setNullIfZero(int row, long count) {
        valid[row >> 6] &= ~((count - 1) >>> 63 << row);
    }

    /** Makes each row null unless its flag, counted from {@code first}, is 1. */
    public void setPresent(byte[] flags, int first, int count) {
        for (int start = 0; start < count; start += Long.SIZE) {
            long word = 0;
            for (int row = Math.min(count, start + Long.SIZE) - 1; row >= start; row--) {
                word = word << 1 | (flags[first + row] & 1);
            }
            valid[start / Long.SIZE] = word;
        }
    }

    /** Makes every row null but those whose bit is set. */
    public void setPresent(long[] bits) {
        System.arraycopy(bits, 0, valid, 0, Math.min(bits.length, valid.length));
    }

    /** Sets the first rows, as {@link #setBits(int, long)} does. */
    public void setBits(long[] bits, int first, int count) {
        if (width == Long.BYTES) {
            data.asLongBuffer().put(bits, first, count);
            return;
        }
        for (int row = 0; row < count; row++) {
            setBits(row, bits[first + row]);
        }
    }

    /** Sets anything but a string. The value must fit the type. */
    public void setBits(int row, long bits) {
        switch (width) {
            case 8 -> data.putLong(row * 8, bits);
            case 4 -> data.putInt(row * 4, (int) bits);
            case 16 -> setBits(row, bits, bits >> 63);
            case 2 -> data.putShort(row * 2, (short) bits);
            default -> data.put(row, (byte) bits);
        }
    }

    /** Sets a decimal wider than 18 digits, or an inline string as {@link InVector} gave it. */
    public void setBits(int row, long low, long high) {
        data.putLong(row * 16, low).putLong(row * 16 + 8, high);
    }

    public void setDouble(int row, double value) {
        data.putDouble(row * 8, value);
    }

    public void setString(int row, String text) {
        setUtf8(row, text.getBytes(UTF_8));
    }

    /** Sets a string, unless it has a character outside ASCII. */
    public boolean setAscii(int row, char[] text, int start, int end) {
        int length = end - start;
        int all = 0;
        if (length > DriverInternals.LONGEST_INLINE) {
            byte[] bytes = new byte[length];
            for (int i = 0; i < length; i++) {
                all |= text[start + i];
                bytes[i] = (byte) text[start + i];
            }
            if (all < 0x80) {
                setUtf8(row, bytes);
            }
            return all < 0x80;
        }
        long low = length;
        long high = 0;
        for (int i = 0; i < length; i++) {
            long c = text[start + i];
            all |= (int) c;
            if (i < 4) {
                low |= c << (32 + 8 * i);
            } else {
                high |= c << (8 * (i - 4));
            }
        }
        if (all < 0x80) {
            setBits(row, low, high);
        }
        return all < 0x80;
    }

    /** The bytes must be valid UTF-8, and stay as they are until the chunk is full. */
    public void setUtf8(int row, byte[] bytes) {
        if (bytes.length <= DriverInternals.LONGEST_INLINE) {
            data.putInt(row * 16, bytes.length).put(row * 16 + 4, bytes);
            return;
        }
        if (longStrings == null) {
            longStrings = new byte[Feed.CHUNK][];
        }
        longStrings[row] = bytes;
    }

    /** Mixes each row's value, or that it is null, into that row's hash. It may use {@code values}, two for each row. */
    void mixInto(long[] hashes, int rows, long[] values) {
        int words = width == 16 ? 2 : 1;
        if (width >= Long.BYTES) {
            data.asLongBuffer().get(values, 0, rows * words);
        } else {
            for (int row = 0; row < rows; row++) {
                values[row] = width == 4 ? data.getInt(row * 4) : width == 2 ? data.getShort(row * 2) : data.get(row);
            }
        }
        for (int row = 0; longStrings != null && row < rows; row++) {
            if (longStrings[row] != null) {
                values[row * 2] = -longStrings[row].length;
                values[row * 2 + 1] = hash(longStrings[row]);
            }
        }
        for (int word = 0; word < words; word++) {
            mixInto(hashes, rows, values, word, words);
        }
    }

    private void mixInto(long[] hashes, int rows, long[] values, int first, int step) {
        for (int row = 0; row < rows; row++) {
            long present = valid[row >> 6] << ~row >> 63;
            hashes[row] = mix(hashes[row], values[first + row * step] & present) + present;
        }
    }

    static long mix(long hash, long value) {
        return (Long.rotateLeft(hash, 29) ^ value) * 0x9E3779B97F4A7C15L;
    }

    private static long hash(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return checksum.getValue();
    }

    void finish(int rows) {
        if (longStrings != null) {
            placeLongStrings(Arrays.copyOf(longStrings, rows));
        }
        ((ByteBuffer) DriverInternals.WRITE_VALIDITY.get(vector)).asLongBuffer().put(valid);
    }

    /** One call places them all, but may clear the rows between, so those are put back. */
    private void placeLongStrings(byte[][] strings) {
        long[] inline = new long[strings.length * 2];
        data.asLongBuffer().get(inline);
        vector.setStringUtf8Batch(0, strings);
        for (int row = 0; row < strings.length; row++) {
            if (strings[row] == null) {
                setBits(row, inline[row * 2], inline[row * 2 + 1]);
            }
        }
    }
}
