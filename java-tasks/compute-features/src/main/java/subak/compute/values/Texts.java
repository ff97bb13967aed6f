package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Strings as two words: a short one as DuckDB lays it out, and a long one as {@link #LONG} and its number here. */
final class Texts {
    static final long LONG = -1;

    /** What the map and two copies of a string cost beyond its characters. */
    private static final int OVERHEAD = 120;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<String> strings = new ArrayList<>();
    private volatile byte[][] encoded = new byte[16][];
    private long bytes;

    int add(String text) {
        Integer known = numbers.putIfAbsent(text, strings.size());
        if (known != null) {
            return known;
        }
        if (strings.size() == encoded.length) {
            encoded = Arrays.copyOf(encoded, encoded.length * 2);
        }
        byte[][] all = encoded;
        all[strings.size()] = text.getBytes(UTF_8);
        strings.add(text);
        bytes += OVERHEAD + 2L * text.length();
        return strings.size() - 1;
    }

    boolean isEmpty() {
        return strings.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    String string(long number) {
        return strings.get((int) number);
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
        out.number(strings.size());
        strings.forEach(out::text);
    }

    void restore(Saved.Reader in) {
        for (long left = in.number(); left > 0; left--) {
            add(in.text());
        }
    }
}
