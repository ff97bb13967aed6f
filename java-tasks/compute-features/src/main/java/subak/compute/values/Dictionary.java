package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import subak.core.project.DataType;
import subak.engine.Feed;
import subak.engine.InVector;
import subak.engine.OutVector;

/**
 * Numbers the distinct rows of a few columns from zero. A row is held as 64-bit words, much as DuckDB stores it: one for
 * most values, and two for a string or a wide decimal. One thread may add while others read the rows that they know of.
 */
public final class Dictionary {
    private static final int FIRST_CAPACITY = 1024;

    /** How many rows are looked up together. */
    private static final int STRIDE = 256;

    private final DataType[] types;
    private final int[] offsets;
    private final int width;
    private final Texts texts = new Texts();
    private volatile long[] words;
    private int size;

    /** Each slot holds a hash and the row's number plus one, so most misses never touch {@link #words}. */
    private long[] slots = new long[FIRST_CAPACITY * 2];

    private long[] batch = new long[0];
    private int[] hashes = new int[0];

    public Dictionary(List<DataType> types) {
        this.types = types.toArray(DataType[]::new);
        offsets = new int[types.size() + 1];
        for (int column = 0; column < types.size(); column++) {
            offsets[column + 1] = offsets[column] + (isWide(types.get(column)) ? 2 : 1);
        }
        width = offsets[types.size()];
        words = new long[FIRST_CAPACITY * width];
    }

    /** Whether a value of this type needs more than one word. */
    static boolean isWide(DataType type) {
        return type.kind() == DataType.Kind.STRING || type.precision() > 18;
    }

    public int size() {
        return size;
    }

    public long bytes() {
        return 8L * (words.length + slots.length) + texts.bytes();
    }

    /** Gives the numbers of some rows of a chunk, none of which has a null. */
    public void add(List<InVector> columns, int[] rows, int count, int[] numbers) {
        long[] keys = batch(count);
        for (int column = 0; column < types.length; column++) {
            InVector in = columns.get(column);
            DataType type = types[column];
            boolean text = type.kind() == DataType.Kind.STRING;
            boolean wide = isWide(type);
            boolean isDouble = type.kind() == DataType.Kind.DOUBLE;
            for (int i = 0, at = offsets[column]; i < count; i++, at += width) {
                int row = rows[i];
                if (text && !in.isInline(row)) {
                    keys[at] = Texts.LONG;
                    keys[at + 1] = texts.add(in.text(row));
                } else if (wide) {
                    keys[at] = in.bits(row);
                    keys[at + 1] = in.highBits(row);
                } else {
                    keys[at] = isDouble ? Doubles.code(in.bits(row)) : in.bits(row);
                }
            }
        }
        addBatch(count, numbers);
    }

    /** Gives the numbers of some rows of a dictionary whose first columns are this one's. */
    public void add(Dictionary other, int[] rows, int count, int[] numbers) {
        long[] keys = batch(count);
        long[] theirs = other.words;
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < width; word++) {
                keys[i * width + word] = theirs[rows[i] * other.width + word];
            }
        }
        for (int column = 0; column < types.length && !other.texts.isEmpty(); column++) {
            for (int at = offsets[column]; at < count * width; at += width) {
                if (types[column].kind() == DataType.Kind.STRING && keys[at] == Texts.LONG) {
                    keys[at + 1] = texts.add(other.texts.string(keys[at + 1]));
                }
            }
        }
        addBatch(count, numbers);
    }

    /** A value that takes one word. */
    public long word(int row, int column) {
        return words[row * width + offsets[column]];
    }

    /** Compares as DuckDB sorts, on this dictionary's columns, which the other's must start with. */
    public int compare(int row, Dictionary other, int otherRow) {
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
        return IndirectSort.mergesort(0, size, (left, right) -> compare(left, this, right));
    }

    public void write(int row, int column, OutVector out, int outRow) {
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

    /** The value of a dictionary of one wide column, as text. */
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

    /** Fills an empty dictionary. */
    public void restore(Saved.Reader in) {
        long[] saved = in.longs();
        reserve(saved.length / width + saved.length / width / 8);
        int[] numbers = new int[Feed.CHUNK];
        for (int at = 0; at < saved.length; at += Feed.CHUNK * width) {
            int count = Math.min(Feed.CHUNK, (saved.length - at) / width);
            System.arraycopy(saved, at, batch(count), 0, count * width);
            addBatch(count, numbers);
        }
        texts.restore(in);
    }

    private long[] batch(int count) {
        if (batch.length < count * width) {
            batch = new long[count * width];
            hashes = new int[count];
        }
        return batch;
    }

    private void addBatch(int count, int[] numbers) {
        reserve(size + count);
        for (int start = 0; start < count; start += STRIDE) {
            int end = Math.min(count, start + STRIDE);
            hash(start, end);
            guess(start, end, numbers);
            confirm(start, end, numbers);
            for (int i = start; i < end; i++) {
                if (numbers[i] < 0) {
                    numbers[i] = findOrAdd(i);
                }
            }
        }
    }

    private void hash(int start, int end) {
        for (int i = start; i < end; i++) {
            long hash = 0;
            for (int word = 0; word < width; word++) {
                hash = BitMixer.mix64(hash + batch[i * width + word]);
            }
            hashes[i] = (int) hash;
        }
    }

    /** This loop and the next have no branch on what they load, so the processor waits for many rows' memory at once. */
    private void guess(int start, int end, int[] numbers) {
        for (int i = start; i < end; i++) {
            numbers[i] = (int) slots[hashes[i] & (slots.length - 1)] - 1;
        }
    }

    private void confirm(int start, int end, int[] numbers) {
        long[] known = words;
        for (int i = start; i < end; i++) {
            long differences = differences(known, numbers[i] & ~(numbers[i] >> 31), i);
            numbers[i] |= (int) ((differences | -differences) >> 63);
        }
    }

    private int findOrAdd(int key) {
        long[] known = words;
        int mask = slots.length - 1;
        int hash = hashes[key];
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            if ((int) (slots[slot] >> 32) == hash && differences(known, (int) slots[slot] - 1, key) == 0) {
                return (int) slots[slot] - 1;
            }
        }
        for (int word = 0; word < width; word++) {
            known[size * width + word] = batch[key * width + word];
        }
        slots[slot] = (long) hash << 32 | ++size;
        return size - 1;
    }

    private long differences(long[] known, int row, int key) {
        long differences = 0;
        for (int word = 0; word < width; word++) {
            differences |= known[row * width + word] ^ batch[key * width + word];
        }
        return differences;
    }

    /** Makes room for this many rows in all. */
    public void reserve(int rows) {
        if ((long) rows * width > words.length) {
            words = Arrays.copyOf(words, Math.multiplyExact(Math.max(rows, size + size / 2), width));
        }
        if (rows > slots.length / 8 * 5) {
            long[] larger = new long[Integer.highestOneBit(rows / 5 * 8) * 2];
            for (long entry : slots) {
                if (entry != 0) {
                    int slot = (int) (entry >> 32) & (larger.length - 1);
                    while (larger[slot] != 0) {
                        slot = (slot + 1) & (larger.length - 1);
                    }
                    larger[slot] = entry;
                }
            }
            slots = larger;
        }
    }
}
