package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.BitMixer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import subak.core.project.DataType;
import subak.engine.Feed;
import subak.engine.InVector;

/** Numbers the distinct rows of a few columns from zero. */
public final class Dictionary {
    private static final int FIRST_CAPACITY = 1024;
    /** How many rows are looked up together. */
    private static final int STRIDE = 256;
    /** What the map and its copy of a long string cost, about. */
    private static final int BYTES_PER_TEXT = 130;

    private final Tuples tuples;
    private final int width;
    private final Map<String, Integer> longTexts = new HashMap<>();
    /** Each slot holds a hash and the row's number plus one, so most misses never touch the rows. */
    private long[] slots = new long[FIRST_CAPACITY * 2];

    private long[] batch = new long[0];
    private int[] hashes = new int[0];

    public Dictionary(List<DataType> types) {
        tuples = new Tuples(types, FIRST_CAPACITY);
        width = tuples.width;
    }

    /** The rows, by their numbers. */
    public Tuples tuples() {
        return tuples;
    }

    public int size() {
        return tuples.size;
    }

    public long bytes() {
        return tuples.bytes() + (long) Long.BYTES * slots.length + (long) BYTES_PER_TEXT * longTexts.size();
    }

    /** Gives the numbers of some rows of a chunk, none of which has a null. */
    public void add(List<InVector> columns, int[] rows, int count, int[] numbers) {
        long[] keys = batch(count);
        for (int column = 0; column < tuples.types.length; column++) {
            InVector in = columns.get(column);
            DataType type = tuples.types[column];
            boolean text = type.kind() == DataType.Kind.STRING;
            boolean wide = Tuples.isWide(type);
            boolean isDouble = type.kind() == DataType.Kind.DOUBLE;
            for (int i = 0, at = tuples.offsets[column]; i < count; i++, at += width) {
                int row = rows[i];
                if (text && !in.isInline(row)) {
                    keys[at] = Texts.LONG;
                    keys[at + 1] = number(in.text(row));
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

    /** Gives the numbers of some rows whose first columns are this one's. */
    public void add(Tuples other, int[] rows, int count, int[] numbers) {
        long[] keys = batch(count);
        long[] theirs = other.words;
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < width; word++) {
                keys[i * width + word] = theirs[rows[i] * other.width + word];
            }
        }
        for (int column = 0; column < tuples.types.length && !other.texts.isEmpty(); column++) {
            for (int at = tuples.offsets[column]; at < count * width; at += width) {
                if (tuples.types[column].kind() == DataType.Kind.STRING && keys[at] == Texts.LONG) {
                    keys[at + 1] = number(new String(other.texts.utf8(Texts.LONG, keys[at + 1]), UTF_8));
                }
            }
        }
        addBatch(count, numbers);
    }

    /** Fills an empty dictionary with saved {@link #tuples}, which keep their numbers. */
    void restore(Saved.Reader in) {
        Tuples saved = Tuples.restore(List.of(tuples.types), in);
        reserve(saved.size);
        for (int start = 0; start < saved.size; start += Feed.CHUNK) {
            int[] rows = IntStream.range(start, Math.min(saved.size, start + Feed.CHUNK))
                    .toArray();
            add(saved, rows, rows.length, new int[rows.length]);
        }
    }

    private int number(String longText) {
        return longTexts.computeIfAbsent(longText, text -> tuples.texts.add(text.getBytes(UTF_8)));
    }

    private long[] batch(int count) {
        if (batch.length < count * width) {
            batch = new long[count * width];
            hashes = new int[count];
        }
        return batch;
    }

    private void addBatch(int count, int[] numbers) {
        reserve(size() + count);
        for (int start = 0; start < count; start += STRIDE) {
            int end = Math.min(count, start + STRIDE);
            hash(start, end);
            guess(start, end, numbers);
            confirm(start, end, numbers);
            settle(start, end, numbers);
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
        long[] known = tuples.words;
        for (int i = start; i < end; i++) {
            long differences = differences(known, numbers[i] & ~(numbers[i] >> 31), i);
            numbers[i] |= (int) ((differences | -differences) >> 63);
        }
    }

    private void settle(int start, int end, int[] numbers) {
        long[] known = tuples.words;
        for (int i = start; i < end; i++) {
            if (numbers[i] < 0) {
                numbers[i] = findOrAdd(known, i);
            }
        }
    }

    private int findOrAdd(long[] known, int key) {
        int mask = slots.length - 1;
        int hash = hashes[key];
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            if ((int) (slots[slot] >> 32) == hash && differences(known, (int) slots[slot] - 1, key) == 0) {
                return (int) slots[slot] - 1;
            }
        }
        int number = tuples.size++;
        for (int word = 0; word < width; word++) {
            known[number * width + word] = batch[key * width + word];
        }
        slots[slot] = (long) hash << 32 | (number + 1);
        return number;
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
        if ((long) rows * width > tuples.words.length) {
            tuples.words = Arrays.copyOf(tuples.words, Math.multiplyExact(Math.max(rows, size() + size() / 2), width));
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
