package subak.compute.values;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import subak.core.project.DataType;
import subak.engine.Feed;
import subak.engine.InVector;

/** Numbers the distinct rows of a few columns from zero. */
public final class Dictionary {
    private static final int FIRST_CAPACITY = 16;

    private final Tuples tuples;
    private final int width;
    private final TextIndex longTexts;
    /** Each slot holds a hash and the row's number plus one, so most misses never touch the rows. */
    private long[] slots = new long[FIRST_CAPACITY * 2];

    /** The rows being added, a word at a time. */
    private final long[][] batch;

    private final long[] hashes = new long[Feed.CHUNK];
    private final long[] differences = new long[Feed.CHUNK];

    public Dictionary(List<DataType> types) {
        tuples = new Tuples(types, FIRST_CAPACITY);
        width = tuples.width;
        longTexts = new TextIndex(tuples.texts);
        batch = new long[width][Feed.CHUNK];
    }

    /** The rows, by their numbers. */
    public Tuples tuples() {
        return tuples;
    }

    /** Empties it, but keeps its room. */
    public void clear() {
        tuples.size = 0;
        tuples.texts.clear();
        longTexts.clear();
        Arrays.fill(slots, 0);
    }

    public int size() {
        return tuples.size;
    }

    public long bytes() {
        return tuples.bytes() + (long) Long.BYTES * slots.length + longTexts.bytes();
    }

    /** Gives the numbers of some rows of a chunk, none of which has a null. */
    public void add(List<InVector> columns, int[] rows, int count, int[] numbers) {
        for (int column = 0; column < tuples.types.length; column++) {
            InVector in = columns.get(column);
            int word = tuples.offsets[column];
            Doubles.read(in, tuples.types[column], rows, count, batch[word]);
            if (Tuples.isWide(tuples.types[column])) {
                for (int i = 0; i < count; i++) {
                    batch[word + 1][i] = in.highBits(rows[i]);
                }
            }
            if (tuples.types[column].kind() == DataType.Kind.STRING) {
                placeLongTexts(in, rows, count, word);
            }
        }
        addBatch(count, numbers);
    }

    /** Gives the numbers of up to a chunk of rows whose first columns are this one's. */
    public void add(Tuples other, int[] rows, int count, int[] numbers) {
        for (int word = 0; word < width; word++) {
            gather(other.words, other.width, word, rows, count, batch[word]);
        }
        for (int column = 0; column < tuples.types.length && !other.texts.isEmpty(); column++) {
            int word = tuples.offsets[column];
            for (int i = 0; i < count; i++) {
                if (tuples.types[column].kind() == DataType.Kind.STRING && batch[word][i] == Texts.LONG) {
                    long place = batch[word + 1][i];
                    byte[] page = other.texts.page(place);
                    batch[word + 1][i] = longTexts.place(page, Texts.start(place), Texts.length(page, place));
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

    private void placeLongTexts(InVector in, int[] rows, int count, int word) {
        long[] firsts = batch[word];
        for (int i = 0; i < count; i++) {
            if (!InVector.isInline(firsts[i])) {
                firsts[i] = Texts.LONG;
                byte[] utf8 = in.utf8(rows[i]);
                batch[word + 1][i] = longTexts.place(utf8, 0, utf8.length);
            }
        }
    }

    private static void gather(long[] words, int width, int word, int[] rows, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = words[rows[i] * width + word];
        }
    }

    /** Only the last step branches on what it loads, so the processor waits for many rows' memory at once. */
    private void addBatch(int count, int[] numbers) {
        reserve(size() + count);
        Arrays.fill(hashes, 0);
        Arrays.fill(differences, 0);
        for (long[] words : batch) {
            hash(words, count);
        }
        guess(count, numbers);
        for (int word = 0; word < width; word++) {
            confirm(word, count, numbers);
        }
        settle(count, numbers);
    }

    private void hash(long[] words, int count) {
        for (int i = 0; i < count; i++) {
            hashes[i] = (Long.rotateLeft(hashes[i], 32) ^ hashes[i] ^ words[i] ^ words[i] >>> 32) * 0x9E3779B97F4A7C15L;
        }
    }

    /** The row in the first or else the second slot that a hash leads to; row zero, marked as different, if that is empty. */
    private void guess(int count, int[] numbers) {
        int mask = slots.length - 1;
        for (int i = 0; i < count; i++) {
            int hash = (int) (hashes[i] >>> 32);
            long first = slots[hash & mask];
            long other = -((first ^ hashes[i]) >>> 32) >> 63;
            int number = (int) ((first & ~other) | (slots[(hash + 1) & mask] & other)) - 1;
            differences[i] = number >> 31;
            numbers[i] = number & ~(number >> 31);
        }
    }

    private void confirm(int word, int count, int[] numbers) {
        long[] known = tuples.words;
        long[] wanted = batch[word];
        for (int i = 0; i < count; i++) {
            differences[i] |= known[numbers[i] * width + word] ^ wanted[i];
        }
    }

    private void settle(int count, int[] numbers) {
        long[] known = tuples.words;
        for (int i = 0; i < count; i++) {
            if (differences[i] != 0) {
                numbers[i] = findOrAdd(known, i);
            }
        }
    }

    private int findOrAdd(long[] known, int key) {
        int mask = slots.length - 1;
        int hash = (int) (hashes[key] >>> 32);
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            if ((int) (slots[slot] >> 32) == hash && isSame(known, (int) slots[slot] - 1, key)) {
                return (int) slots[slot] - 1;
            }
        }
        int number = tuples.size++;
        for (int word = 0; word < width; word++) {
            known[number * width + word] = batch[word][key];
        }
        slots[slot] = (long) hash << 32 | (number + 1);
        return number;
    }

    private boolean isSame(long[] known, int row, int key) {
        int word = 0;
        while (word < width && known[row * width + word] == batch[word][key]) {
            word++;
        }
        return word == width;
    }

    /** Makes room for this many rows in all. */
    private void reserve(int rows) {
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
