package subak.compute.values;

import java.util.Arrays;
import subak.core.project.DataType;
import subak.engine.RowOrder;

/** Sorts tuples by eight bytes of their first column, with no comparing, and compares only those that tie there. */
final class TupleOrder {
    private TupleOrder() {}

    static int[] of(Tuples tuples) {
        return new RowOrder(keys(tuples)).settled((left, right) -> tuples.compare(left, tuples, right));
    }

    private static long[] keys(Tuples tuples) {
        boolean isText = tuples.types[0].kind() == DataType.Kind.STRING;
        int last = tuples.offsets[1] - 1;
        int shared = isText && !tuples.texts.isEmpty() ? sharedBytes(tuples) : 0;
        long[] words = tuples.words;
        long[] keys = new long[tuples.size];
        for (int row = 0, at = 0; row < keys.length; row++, at += tuples.width) {
            keys[row] = isText
                    ? tuples.texts.eightBytes(words[at], words[at + 1], shared)
                    : words[at + last] ^ Long.MIN_VALUE;
        }
        return keys;
    }

    /** How many bytes all the texts start with. */
    private static int sharedBytes(Tuples tuples) {
        long[] words = tuples.words;
        byte[] first = tuples.texts.utf8(words[0], words[1]);
        int shared = first.length;
        for (int at = 0; at < tuples.size * tuples.width && shared > 0; at += tuples.width) {
            int differs = Arrays.mismatch(first, tuples.texts.utf8(words[at], words[at + 1]));
            shared = differs < 0 ? shared : Math.min(shared, differs);
        }
        return shared;
    }
}
