package subak.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;
import subak.core.project.DataType;

/** One column of a {@link RowCopy}, as the words that DuckDB lays out. */
final class ColumnCopy {
    private final DataType type;
    private final int wordsPerRow;
    private final BitSet nulls = new BitSet();
    private long[] words = new long[0];

    ColumnCopy(DataType type) {
        this.type = type;
        wordsPerRow = DriverInternals.words(type);
    }

    /** Keeps its array if it can, because fresh memory is slow. */
    void clear(int rows) {
        nulls.clear();
        if (words.length < rows * wordsPerRow) {
            words = new long[(rows + rows / 8) * wordsPerRow];
        }
    }

    /** Takes the rows from {@code first} up to {@code end} out of a vector, where {@code places} says that they lie. */
    void take(InVector vector, int[] places, int first, int end, long[] spare) {
        int from = places[first];
        int span = places[end - 1] + 1 - from;
        if (span <= 8 * (end - first)) {
            vector.words(from, span, spare);
            pick(spare, -from, places, first, end, words, first);
        } else {
            takeOneByOne(vector, places, first, end);
        }
        for (int row = first; vector.mayHaveNulls() && row < end; row++) {
            if (vector.isNull(places[row])) {
                nulls.set(row);
                words[row * wordsPerRow] = 0;
            }
        }
    }

    private void takeOneByOne(InVector vector, int[] places, int first, int end) {
        for (int row = first; row < end; row++) {
            words[(row + 1) * wordsPerRow - 1] = vector.highBits(places[row]);
            words[row * wordsPerRow] = vector.bits(places[row]);
        }
    }

    /** Sets a vector to some of these rows. It uses {@code spare}, two words for each. */
    void give(int[] rows, int first, int count, long[] spare, OutVector out) {
        pick(words, 0, rows, first, first + count, spare, 0);
        out.setWords(spare, count);
        for (int i = 0; !nulls.isEmpty() && i < count; i++) {
            if (nulls.get(rows[first + i])) {
                out.setNull(i);
            }
        }
    }

    private void pick(long[] from, int shift, int[] rows, int first, int end, long[] into, int at) {
        if (wordsPerRow == 1) {
            pickWords(from, shift, rows, first, end, into, at - first);
        } else {
            pickPairs(from, shift, rows, first, end, into, at - first);
        }
    }

    private static void pickWords(long[] from, int shift, int[] rows, int first, int end, long[] into, int offset) {
        for (int i = first; i < end; i++) {
            into[i + offset] = from[rows[i] + shift];
        }
    }

    private static void pickPairs(long[] from, int shift, int[] rows, int first, int end, long[] into, int offset) {
        for (int i = first; i < end; i++) {
            into[2 * (i + offset)] = from[2 * (rows[i] + shift)];
            into[2 * (i + offset) + 1] = from[2 * (rows[i] + shift) + 1];
        }
    }

    /** The first rows of a type that has one word, as unsigned numbers in the same order. */
    long[] unsigned(int rows) {
        long[] keys = Arrays.copyOf(words, rows);
        for (int row = 0; row < rows; row++) {
            keys[row] ^= Long.MIN_VALUE;
        }
        return keys;
    }

    /** Compares two rows as SQL orders values that are not null. */
    IntBinaryOperator order() {
        if (type.equals(DataType.STRING)) {
            return new TextOrder();
        }
        if (type.equals(DataType.DOUBLE)) {
            // Adding zero makes the two zeros one.
            return (left, right) -> Double.compare(
                    Double.longBitsToDouble(words[left]) + 0.0, Double.longBitsToDouble(words[right]) + 0.0);
        }
        return (left, right) -> {
            int order = Long.compare(words[(left + 1) * wordsPerRow - 1], words[(right + 1) * wordsPerRow - 1]);
            return order != 0 ? order : Long.compareUnsigned(words[left * wordsPerRow], words[right * wordsPerRow]);
        };
    }

    /** A row's words hold its text's first bytes. The rest of a long one has to be asked of DuckDB. */
    private final class TextOrder implements IntBinaryOperator {
        private final ByteBuffer vector =
                ByteBuffer.allocateDirect(2 * Long.BYTES).order(ByteOrder.nativeOrder());

        @Override
        public int applyAsInt(int left, int right) {
            int order = Integer.compareUnsigned(firstBytes(left), firstBytes(right));
            return order != 0 ? order : Arrays.compareUnsigned(text(left), text(right));
        }

        private int firstBytes(int row) {
            return Integer.reverseBytes((int) (words[2 * row] >> Integer.SIZE));
        }

        private byte[] text(int row) {
            return InVector.utf8(vector.putLong(0, words[2 * row]).putLong(Long.BYTES, words[2 * row + 1]), 0);
        }
    }
}
