package subak.cli.training.pages;

import java.util.List;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.InVector;
import subak.engine.OutVector;
import subak.engine.pages.Chunk;

/** A value for each label, null until it is set. Threads may set different labels at once. */
final class LabelColumn {
    private final boolean wide;
    private final boolean text;
    private final byte[] present;
    private final long[] bits;
    private final long[] highBits;
    private final byte[][] texts;

    LabelColumn(DataType type, int labels) {
        text = type.equals(DataType.STRING);
        wide = isWide(type);
        present = new byte[labels];
        bits = new long[text ? 0 : labels];
        highBits = new long[wide ? labels : 0];
        texts = new byte[text ? labels : 0][];
    }

    /** The memory that one label takes in these columns, apart from a text's own bytes. */
    static long bytesEach(List<Field> fields) {
        return fields.stream()
                .map(Field::type)
                .mapToLong(type -> type.equals(DataType.STRING) ? 32 : isWide(type) ? 17 : 9)
                .sum();
    }

    private static boolean isWide(DataType type) {
        return type.precision() > 18;
    }

    void setZero(int[] labels) {
        for (int label : labels) {
            present[label] = 1;
        }
    }

    /** Takes the chunk's values in these rows, and gives the bytes of text that it now holds. */
    long set(int[] labels, Chunk chunk, int[] rows) {
        long textBytes = 0;
        for (int i = 0; i < rows.length; i++) {
            if (chunk.moveTo(rows[i])) {
                textBytes +=
                        text ? set(labels[i], chunk.text()) : set(labels[i], chunk.bits(), wide ? chunk.highBits() : 0);
            }
        }
        return textBytes;
    }

    int set(int label, InVector vector, int row) {
        return text ? set(label, vector.utf8(row)) : set(label, vector.bits(row), vector.highBits(row));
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

    void write(int first, int count, OutVector vector) {
        vector.setPresent(present, first, count);
        if (!text && !wide) {
            vector.setBits(bits, first, count);
            return;
        }
        for (int row = 0, label = first; row < count; row++, label++) {
            if (wide) {
                vector.setBits(row, bits[label], highBits[label]);
            } else if (present[label] != 0) {
                vector.setUtf8(row, texts[label]);
            }
        }
    }

    private int set(int label, byte[] utf8) {
        present[label] = 1;
        texts[label] = utf8;
        return utf8.length;
    }

    private int set(int label, long low, long high) {
        present[label] = 1;
        bits[label] = low;
        if (wide) {
            highBits[label] = high;
        }
        return 0;
    }
}
