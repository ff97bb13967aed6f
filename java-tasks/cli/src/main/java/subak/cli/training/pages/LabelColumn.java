package subak.cli.training.pages;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import subak.core.Parallel;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.InVector;
import subak.engine.OutVector;
import subak.engine.pages.Chunk;

/** A value for each label, null until it is set. Threads may set different labels at once. */
final class LabelColumn {
    /** Arrays this long are placed once, where the collector would copy many short ones. */
    private static final int SLAB = 1 << 21;

    private final int labels;
    private final boolean wide;
    private final boolean text;
    /** Shared with other columns; this one's start at {@link #offset}. */
    private final long[] bits;

    private final int offset;
    private final byte[] present;
    private byte[][] texts;
    /** What a wide number's high half has beyond its low half's sign. It is empty until some number has anything. */
    private volatile long[] excess = new long[0];

    private LabelColumn(DataType type, int labels, long[] slab, int offset) {
        this.labels = labels;
        this.offset = offset;
        bits = slab;
        text = type.equals(DataType.STRING);
        wide = isWide(type);
        present = new byte[labels];
        texts = new byte[text ? labels : 0][];
    }

    static List<LabelColumn> of(List<Field> fields, int labels, int threads) {
        int perSlab = SLAB / Math.max(1, labels) + 1;
        List<Integer> firsts = IntStream.iterate(0, first -> first < fields.size(), first -> first + perSlab)
                .boxed()
                .toList();
        return Parallel.map(threads, firsts, first -> {
                    int count = Math.min(perSlab, fields.size() - first);
                    long[] slab = new long[count * labels];
                    return IntStream.range(0, count)
                            .mapToObj(i -> new LabelColumn(fields.get(first + i).type(), labels, slab, i * labels))
                            .toList();
                })
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    /** The most memory that one label takes, apart from a text's own bytes. */
    static int bytesEach(DataType type) {
        return type.equals(DataType.STRING) ? 40 : isWide(type) ? 17 : 9;
    }

    private static boolean isWide(DataType type) {
        return type.precision() > 18;
    }

    void setZero(int first, int end) {
        Arrays.fill(present, first, end, (byte) 1);
    }

    /** Takes the chunk's current value, and gives the bytes of text that it now holds. */
    int set(int label, Chunk chunk) {
        return text ? set(label, chunk.text()) : set(label, chunk.bits(), wide ? chunk.highBits() : 0);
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
            return Long.compare(chunk.bits(), bits[offset + label]);
        }
        int order = Long.compare(chunk.highBits(), highBits(label));
        return order != 0 ? order : Long.compareUnsigned(chunk.bits(), bits[offset + label]);
    }

    /** Moves the value of label {@code from[i]} to label {@code i}, with a spare array of the same length. */
    void reorder(int[] from, long[] spare) {
        byte[] wasPresent = present.clone();
        for (int label = 0; label < labels; label++) {
            present[label] = wasPresent[from[label]];
        }
        reorder(bits, offset, from, spare);
        if (excess.length > 0) {
            reorder(excess, 0, from, spare);
        }
        byte[][] old = texts;
        texts = new byte[old.length][];
        Arrays.setAll(texts, label -> old[from[label]]);
    }

    void write(int first, int count, OutVector vector) {
        for (int row = 0; row < count; row++) {
            vector.setNullIfZero(row, present[first + row]);
        }
        if (!text && !wide) {
            vector.setBits(bits, offset + first, count);
            return;
        }
        for (int row = 0, label = first; row < count; row++, label++) {
            if (wide) {
                vector.setBits(row, bits[offset + label], highBits(label));
            } else if (present[label] != 0) {
                vector.setUtf8(row, texts[label]);
            }
        }
    }

    private static void reorder(long[] values, int offset, int[] from, long[] spare) {
        System.arraycopy(values, offset, spare, 0, from.length);
        for (int label = 0; label < from.length; label++) {
            values[offset + label] = spare[from[label]];
        }
    }

    private int set(int label, byte[] utf8) {
        present[label] = 1;
        texts[label] = utf8;
        return utf8.length;
    }

    private int set(int label, long low, long high) {
        present[label] = 1;
        bits[offset + label] = low;
        if (wide && high != low >> 63) {
            setExcess(label, high ^ low >> 63);
        }
        return 0;
    }

    private synchronized void setExcess(int label, long value) {
        long[] all = excess.length == 0 ? new long[labels] : excess;
        all[label] = value;
        excess = all;
    }

    private long highBits(int label) {
        long[] all = excess;
        return bits[offset + label] >> 63 ^ (all.length == 0 ? 0 : all[label]);
    }
}
