package subak.compute.values;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Strings as two words: a short one as DuckDB lays it out, and a long one as {@link #LONG} and its number here. */
final class Texts {
    static final long LONG = -1;

    /** What an array and its reference cost beyond the bytes. */
    private static final int OVERHEAD = 28;

    private volatile byte[][] encoded = new byte[16][];
    private int size;
    private long bytes;

    int add(byte[] utf8) {
        if (size == encoded.length) {
            encoded = Arrays.copyOf(encoded, size * 2);
        }
        byte[][] all = encoded;
        all[size] = utf8;
        bytes += OVERHEAD + utf8.length;
        return size++;
    }

    void clear() {
        size = 0;
        bytes = 0;
    }

    boolean isEmpty() {
        return size == 0;
    }

    long bytes() {
        return bytes;
    }

    byte[] utf8(long first, long second) {
        if (first == LONG) {
            return encoded[(int) second];
        }
        byte[] both = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(first)
                .putLong(second)
                .array();
        return Arrays.copyOfRange(both, Integer.BYTES, Integer.BYTES + (int) first);
    }

    /** Eight bytes from an offset on, padded with zeros, as a number that sorts as they do. */
    long eightBytes(long first, long second, int offset) {
        if (first != LONG && offset == 0) {
            return Long.reverseBytes(first >>> 32 | second << 32);
        }
        return ByteBuffer.wrap(Arrays.copyOfRange(utf8(first, second), offset, offset + Long.BYTES))
                .getLong();
    }

    /** By UTF-8 bytes, as DuckDB sorts. */
    int compare(long first, long second, Texts other, long otherFirst, long otherSecond) {
        if (first == LONG || otherFirst == LONG) {
            return Arrays.compareUnsigned(utf8(first, second), other.utf8(otherFirst, otherSecond));
        }
        int order = Integer.compareUnsigned((int) Long.reverseBytes(first), (int) Long.reverseBytes(otherFirst));
        if (order == 0) {
            order = Long.compareUnsigned(Long.reverseBytes(second), Long.reverseBytes(otherSecond));
        }
        return order == 0 ? (int) first - (int) otherFirst : order;
    }

    void save(Saved.Writer out) {
        int[] lengths = new int[size];
        Arrays.setAll(lengths, text -> encoded[text].length);
        out.ints(lengths);
        for (int text = 0; text < size; text++) {
            out.bytes(encoded[text]);
        }
    }

    void restore(Saved.Reader in) {
        for (int length : in.ints()) {
            add(in.bytes(length));
        }
    }
}
