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

    /** Until the chunk is finished, a long string holds its place among these instead of its address. */
    private @Nullable LongTexts longTexts;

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
            return setLongAscii(row, text, start, length);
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

    private boolean setLongAscii(int row, char[] text, int start, int length) {
        long place = longTexts().reserve(length);
        byte[] page = longTexts().page(place);
        int all = 0;
        for (int i = 0, at = LongTexts.start(place); i < length; i++) {
            all |= text[start + i];
            page[at + i] = (byte) (text[start + i] & 0x7F);
        }
        if (all < 0x80) {
            setLong(row, length, page, place);
        } else {
            longTexts().release(length);
        }
        return all < 0x80;
    }

    /** Sets the rows from one on to some strings. It uses {@code words}, two for each. */
    public void setAscii(int first, AsciiSpans values, long[] words) {
        int longBytes = values.longBytes();
        long place = longBytes == 0 ? 0 : longTexts().reserve(longBytes);
        values.lay(words, longBytes == 0 ? values.bytes() : longTexts().page(place), place);
        data.asLongBuffer().put(2 * first, words, 0, 2 * values.count());
    }

    /** Sets the rows from one on, of a type of four or eight bytes. */
    public void setNumbers(int first, long[] numbers, int count) {
        if (width == Long.BYTES) {
            data.asLongBuffer().put(first, numbers, 0, count);
        } else {
            data.asIntBuffer().put(first, narrowed(numbers, count));
        }
    }

    /** Gives what such rows were set to. */
    public void getNumbers(int first, long[] numbers, int count) {
        if (width == Long.BYTES) {
            data.asLongBuffer().get(first, numbers, 0, count);
            return;
        }
        for (int row = 0; row < count; row++) {
            numbers[row] = data.getInt((first + row) * Integer.BYTES);
        }
    }

    private static int[] narrowed(long[] numbers, int count) {
        int[] narrow = new int[count];
        for (int i = 0; i < count; i++) {
            narrow[i] = (int) numbers[i];
        }
        return narrow;
    }

    /** The bytes must be valid UTF-8. */
    public void setUtf8(int row, byte[] bytes) {
        if (bytes.length <= DriverInternals.LONGEST_INLINE) {
            data.putInt(row * 16, bytes.length).put(row * 16 + 4, bytes);
            return;
        }
        long place = longTexts().reserve(bytes.length);
        byte[] page = longTexts().page(place);
        System.arraycopy(bytes, 0, page, LongTexts.start(place), bytes.length);
        setLong(row, bytes.length, page, place);
    }

    private void setLong(int row, int length, byte[] page, long place) {
        int at = LongTexts.start(place);
        long prefix = (page[at] & 255) | (page[at + 1] & 255) << 8 | (page[at + 2] & 255) << 16 | page[at + 3] << 24;
        setBits(row, prefix << Integer.SIZE | length, place);
    }

    private LongTexts longTexts() {
        if (longTexts == null) {
            longTexts = new LongTexts();
        }
        return longTexts;
    }

    /** Sets the first rows to what {@link InVector#words} gave. No long string may be set beside them. */
    void setWords(long[] words, int count) {
        if (width == 16) {
            data.asLongBuffer().put(words, 0, 2 * count);
        } else {
            setBits(words, 0, count);
        }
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
        for (int row = 0; longTexts != null && row < rows; row++) {
            if (isLongText(row, values[row * 2])) {
                values[row * 2 + 1] = hash(longTexts, values[row * 2 + 1], (int) values[row * 2]);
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

    private static long hash(LongTexts texts, long place, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(texts.page(place), LongTexts.start(place), length);
        return checksum.getValue();
    }

    void finish(int rows) {
        if (longTexts != null) {
            place(longTexts.pages(), rows);
        }
        ((ByteBuffer) DriverInternals.WRITE_VALIDITY.get(vector)).asLongBuffer().put(valid);
    }

    /** DuckDB takes each page as one string. The rows then point into those, and the vector owns the memory. */
    private void place(byte[][] pages, int rows) {
        long[] words = new long[rows * 2];
        data.asLongBuffer().get(words);
        vector.setStringUtf8Batch(0, pages);
        long[] placed = new long[pages.length * 2];
        data.asLongBuffer().get(placed);
        for (int row = 0; row < rows; row++) {
            if (isLongText(row, words[row * 2])) {
                long place = words[row * 2 + 1];
                words[row * 2 + 1] = placed[LongTexts.pageNumber(place) * 2 + 1] + LongTexts.start(place);
            }
        }
        data.asLongBuffer().put(words);
    }

    private boolean isLongText(int row, long bits) {
        return !InVector.isInline(bits) && valid[row >> 6] << ~row < 0;
    }
}
