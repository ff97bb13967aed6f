package subak.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;
import subak.core.project.DataType;

/** One column of a {@link RowCopy}, as the words that DuckDB lays out. */
final class ColumnCopy {
    private static final int RECENT = 64;

    private final DataType type;
    private final int wordsPerRow;
    private final BitSet nulls = new BitSet();
    private final ByteBuffer lone = ByteBuffer.allocateDirect(2 * Long.BYTES).order(ByteOrder.nativeOrder());
    private final int[] recentRows = new int[RECENT];
    private final byte[][] recentTexts = new byte[RECENT][];
    private long[] words = new long[0];

    ColumnCopy(DataType type) {
        this.type = type;
        wordsPerRow = DriverInternals.words(type);
    }

    /** Keeps its array if it can, because fresh memory is slow. */
    void clear(int rows) {
        nulls.clear();
        Arrays.fill(recentRows, -1);
        if (words.length < rows * wordsPerRow) {
            words = new long[(rows + rows / 8) * wordsPerRow];
        }
    }

    /** Takes some runs out of a vector, as its rows from {@code at} on, and gives the row after them. */
    int take(InVector vector, RowRuns runs, int first, int end, int at) {
        int row = at;
        for (int run = first; run < end; row += runs.length(run++)) {
            vector.words(runs.start(run), runs.length(run), words, row * wordsPerRow);
            if (vector.mayHaveNulls()) {
                takeNulls(vector, runs.start(run), runs.length(run), row);
            }
        }
        return row;
    }

    private void takeNulls(InVector vector, int start, int count, int at) {
        for (int i = 0; i < count; i++) {
            if (vector.isNull(start + i)) {
                nulls.set(at + i);
                words[(at + i) * wordsPerRow] = 0;
            }
        }
    }

    /** Sets a vector to some of these rows. It uses {@code spare}, two words for each. */
    void give(int[] rows, int first, int count, long[] spare, OutVector out) {
        if (wordsPerRow == 1) {
            pickWords(words, rows, first, count, spare);
        } else {
            pickPairs(words, rows, first, count, spare);
        }
        out.setWords(spare, count);
        for (int i = 0; !nulls.isEmpty() && i < count; i++) {
            if (nulls.get(rows[first + i])) {
                out.setNull(i);
            }
        }
    }

    private static void pickWords(long[] from, int[] rows, int first, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = from[rows[first + i]];
        }
    }

    private static void pickPairs(long[] from, int[] rows, int first, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[2 * i] = from[2 * rows[first + i]];
            into[2 * i + 1] = from[2 * rows[first + i] + 1];
        }
    }

    long word(int row) {
        return words[row];
    }

    /** The first rows of a type that has one word, as unsigned numbers in the same order. */
    long[] unsigned(int rows) {
        long[] keys = Arrays.copyOf(words, rows);
        for (int row = 0; row < rows; row++) {
            keys[row] ^= Long.MIN_VALUE;
        }
        return keys;
    }

    boolean same(int left, int right) {
        if (nulls.get(left) || nulls.get(right)) {
            return nulls.get(left) == nulls.get(right);
        }
        long first = words[left * wordsPerRow];
        return first == words[right * wordsPerRow]
                && (words[(left + 1) * wordsPerRow - 1] == words[(right + 1) * wordsPerRow - 1]
                        || (type.kind() == DataType.Kind.STRING
                                && !InVector.isInline(first)
                                && Arrays.equals(text(left), text(right))));
    }

    /** Compares two rows as SQL orders values that are not null. */
    IntBinaryOperator order() {
        if (type.equals(DataType.STRING)) {
            return this::compareTexts;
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

    /** A row's words hold its text's first bytes. */
    private int compareTexts(int left, int right) {
        int order = Integer.compareUnsigned(firstBytes(left), firstBytes(right));
        return order != 0 ? order : Arrays.compareUnsigned(text(left), text(right));
    }

    private int firstBytes(int row) {
        return Integer.reverseBytes((int) (words[2 * row] >> Integer.SIZE));
    }

    /** The rest of a long one has to be asked of DuckDB, and a row that ties is compared several times. */
    private byte[] text(int row) {
        int slot = row & (RECENT - 1);
        if (recentRows[slot] != row) {
            recentRows[slot] = row;
            recentTexts[slot] =
                    InVector.utf8(lone.putLong(0, words[2 * row]).putLong(Long.BYTES, words[2 * row + 1]), 0);
        }
        return recentTexts[slot];
    }
}
