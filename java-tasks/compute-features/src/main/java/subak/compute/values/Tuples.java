package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.List;
import subak.core.project.DataType;
import subak.engine.InVector;
import subak.engine.OutVector;

/**
 * Rows of a few columns, with no nulls. A row is held as 64-bit words, much as DuckDB stores it: one for most values, and two
 * for a string or a wide decimal. One thread may append while others read the rows that they know of.
 */
public final class Tuples {
    final DataType[] types;
    final int[] offsets;
    final int width;
    final Texts texts = new Texts();
    volatile long[] words;
    int size;

    public Tuples(List<DataType> types, int room) {
        this.types = types.toArray(DataType[]::new);
        offsets = new int[types.size() + 1];
        for (int column = 0; column < types.size(); column++) {
            offsets[column + 1] = offsets[column] + (isWide(types.get(column)) ? 2 : 1);
        }
        width = offsets[types.size()];
        words = new long[Math.multiplyExact(room, width)];
    }

    public static Tuples restore(List<DataType> types, Saved.Reader in) {
        Tuples tuples = new Tuples(types, 0);
        tuples.words = in.longs();
        tuples.size = tuples.words.length / tuples.width;
        tuples.texts.restore(in);
        return tuples;
    }

    /** Whether a value of this type needs more than one word. */
    static boolean isWide(DataType type) {
        return type.kind() == DataType.Kind.STRING || type.precision() > 18;
    }

    public int size() {
        return size;
    }

    public long bytes() {
        return (long) Long.BYTES * words.length + texts.bytes();
    }

    /** Copies a row of tuples that have the same columns. There must be room for it. */
    public void append(Tuples other, int row) {
        long[] mine = words;
        long[] theirs = other.words;
        for (int word = 0; word < width; word++) {
            mine[size * width + word] = theirs[row * width + word];
        }
        for (int column = 0; !other.texts.isEmpty() && column < types.length; column++) {
            int at = size * width + offsets[column];
            if (types[column].kind() == DataType.Kind.STRING && mine[at] == Texts.LONG) {
                byte[] page = other.texts.page(mine[at + 1]);
                mine[at + 1] = texts.add(page, Texts.start(mine[at + 1]), Texts.length(page, mine[at + 1]));
            }
        }
        size++;
    }

    /** With the same columns, and room for this many rows. */
    public Tuples emptyLike(int room) {
        return new Tuples(List.of(types), room);
    }

    /** These rows, in this order. */
    public Tuples pick(int[] rows) {
        Tuples picked = emptyLike(rows.length);
        for (int row : rows) {
            picked.append(this, row);
        }
        return picked;
    }

    /** A value that takes one word. */
    public long word(int row, int column) {
        return words[row * width + offsets[column]];
    }

    /** Compares as DuckDB sorts, on these columns, which the other's must start with. */
    public int compare(int row, Tuples other, int otherRow) {
        long[] mine = words;
        long[] theirs = other.words;
        for (int column = 0; column < types.length; column++) {
            int left = row * width + offsets[column];
            int right = otherRow * other.width + offsets[column];
            int order;
            if (types[column].kind() == DataType.Kind.STRING) {
                order = texts.compare(mine[left], mine[left + 1], other.texts, theirs[right], theirs[right + 1]);
            } else if (isWide(types[column])) {
                order = mine[left + 1] == theirs[right + 1]
                        ? Long.compareUnsigned(mine[left], theirs[right])
                        : Long.compare(mine[left + 1], theirs[right + 1]);
            } else {
                order = Long.compare(mine[left], theirs[right]);
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** The rows' numbers, in the order of their values. */
    public int[] sorted() {
        return TupleOrder.of(this);
    }

    /** Writes one column of some rows, from the vector's start. */
    public void write(int[] rows, int count, int column, OutVector out) {
        for (int i = 0; i < count; i++) {
            write(rows[i], column, out, i);
        }
    }

    void write(int row, int column, OutVector out, int outRow) {
        long[] mine = words;
        int at = row * width + offsets[column];
        DataType type = types[column];
        if (type.kind() == DataType.Kind.STRING && mine[at] == Texts.LONG) {
            out.setUtf8(outRow, texts.utf8(mine[at], mine[at + 1]));
        } else if (isWide(type)) {
            out.setBits(outRow, mine[at], mine[at + 1]);
        } else {
            out.setBits(outRow, type.kind() == DataType.Kind.DOUBLE ? Doubles.bits(mine[at]) : mine[at]);
        }
    }

    /** The value of one wide column, as text. */
    String spell(int row) {
        long low = words[row * 2];
        long high = words[row * 2 + 1];
        return types[0].kind() == DataType.Kind.STRING
                ? new String(texts.utf8(low, high), UTF_8)
                : new BigDecimal(InVector.wholeNumber(low, high), types[0].scale()).toPlainString();
    }

    public void save(Saved.Writer out) {
        out.longs(words, size * width);
        texts.save(out);
    }
}
