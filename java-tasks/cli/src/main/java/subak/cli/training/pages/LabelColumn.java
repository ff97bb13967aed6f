package subak.cli.training.pages;

import java.util.Arrays;
import subak.core.project.DataType;
import subak.engine.InVector;
import subak.engine.OutVector;
import subak.engine.pages.Chunk;

/** A value for each label, null until it is set. Threads may set different labels at once. */
final class LabelColumn {
    private final boolean[] present;
    private final long[] bits;
    private final long[] highBits;
    private final byte[][] texts;
    private final boolean wide;
    private final boolean text;

    LabelColumn(DataType type, int labels) {
        text = type.equals(DataType.STRING);
        wide = isWide(type);
        present = new boolean[labels];
        bits = new long[text ? 0 : labels];
        highBits = new long[wide ? labels : 0];
        texts = new byte[text ? labels : 0][];
    }

    /** The memory that one label takes, apart from a text's own bytes. */
    static int bytesEach(DataType type) {
        return type.equals(DataType.STRING) ? 32 : isWide(type) ? 17 : 9;
    }

    private static boolean isWide(DataType type) {
        return type.precision() > 18;
    }

    void setZero(int first, int end) {
        Arrays.fill(present, first, end, true);
    }

    /** Takes the chunk's current value, and gives the bytes of text that it now holds. */
    int set(int label, Chunk chunk) {
        present[label] = true;
        if (text) {
            texts[label] = chunk.text();
            return texts[label].length;
        }
        bits[label] = chunk.bits();
        if (wide) {
            highBits[label] = chunk.highBits();
        }
        return 0;
    }

    int set(int label, InVector vector, int row) {
        present[label] = true;
        if (text) {
            texts[label] = vector.utf8(row);
            return texts[label].length;
        }
        bits[label] = vector.bits(row);
        if (wide) {
            highBits[label] = vector.highBits(row);
        }
        return 0;
    }

    /** Negative if the chunk's current value sorts before the label's. */
    int compare(Chunk chunk, int label) {
        if (text) {
            return chunk.compareText(texts[label]);
        }
        if (!wide) {
            return Long.compare(chunk.bits(), bits[label]);
        }
        int order = Long.compare(chunk.highBits(), highBits[label]);
        return order != 0 ? order : Long.compareUnsigned(chunk.bits(), bits[label]);
    }

    /** A negative label gives null. */
    void write(int[] labels, int first, int count, OutVector vector) {
        for (int row = 0; row < count; row++) {
            int label = labels[first + row];
            if (label < 0 || !present[label]) {
                vector.setNull(row);
            } else if (text) {
                vector.setUtf8(row, texts[label]);
            } else if (wide) {
                vector.setBits(row, bits[label], highBits[label]);
            } else {
                vector.setBits(row, bits[label]);
            }
        }
    }
}
