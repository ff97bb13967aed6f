package subak.compute.fold;

import com.carrotsearch.hppc.BitMixer;
import java.util.Arrays;
import subak.compute.values.Domain;

/** The values of one entity in one window. One slice is reused for entity after entity. */
public final class Slice {
    private long[] codes = new long[16];
    private int[] tallies = new int[0];
    private int[] table = new int[0];
    private int size;

    public int size() {
        return size;
    }

    public long code(int index) {
        return codes[index];
    }

    /** After {@link #tally}: how often the value came. */
    public int tallyOf(int index) {
        return tallies[index];
    }

    public void clear() {
        size = 0;
    }

    /** Of the codes of doubles, the one that would stand at this index if they were sorted. None after it is then less. */
    public long select(int index) {
        int low = 0;
        int high = size - 1;
        // Sorting what is left after too many rounds keeps unlucky pivots from taking quadratic time.
        for (int rounds = 0; high - low > 8 && rounds < 64; rounds++) {
            long pivot = Math.max(
                    Math.min(codes[low], codes[high]),
                    Math.min(Math.max(codes[low], codes[high]), codes[(low + high) >>> 1]));
            int equal = moveToFront(low, high, pivot - 1);
            if (index < equal) {
                high = equal - 1;
            } else {
                low = moveToFront(equal, high, pivot);
                if (index < low) {
                    return pivot;
                }
            }
        }
        Arrays.sort(codes, low, high + 1);
        return codes[index];
    }

    /** The least code from this index on. */
    public long leastFrom(int index) {
        long least = Long.MAX_VALUE;
        for (int i = index; i < size; i++) {
            least = Math.min(least, codes[i]);
        }
        return least;
    }

    void add(long[] values, int start, int end) {
        reserve(size + end - start);
        for (int i = start; i < end; i++) {
            codes[size++] = values[i];
        }
    }

    void keepLast(int count) {
        if (size > count) {
            System.arraycopy(codes, size - count, codes, 0, count);
            size = count;
        }
    }

    /** Keeps the {@code k} least values, sorted; with a direction of -1, the greatest. */
    void addBest(long[] values, int start, int end, int k, Domain domain, int direction) {
        reserve(Math.min(k, size + end - start) + 1);
        for (int i = start; i < end; i++) {
            int place = size;
            while (place > 0 && direction * domain.compare(values[i], codes[place - 1]) < 0) {
                codes[place] = codes[place - 1];
                place--;
            }
            codes[place] = values[i];
            size = Math.min(size + 1, k);
        }
    }

    /** Keeps one of each value, and counts them. */
    public void tally() {
        int end = size;
        int mask = Integer.highestOneBit(Math.max(1, end)) * 4 - 1;
        if (table.length <= mask) {
            table = new int[mask + 1];
            tallies = new int[mask / 2 + 1];
        }
        Arrays.fill(table, 0, mask + 1, 0);
        size = 0;
        for (int i = 0; i < end; i++) {
            long value = codes[i];
            int slot = BitMixer.mixPhi(value) & mask;
            while (table[slot] != 0 && codes[table[slot] - 1] != value) {
                slot = (slot + 1) & mask;
            }
            if (table[slot] == 0) {
                codes[size] = value;
                tallies[size] = 0;
                table[slot] = ++size;
            }
            tallies[table[slot] - 1]++;
        }
    }

    /** Moves the codes up to {@code most} before the others, without a branch on them, and gives where the others start. */
    private int moveToFront(int low, int high, long most) {
        int front = low;
        for (int i = low; i <= high; i++) {
            long code = codes[i];
            codes[i] = codes[front];
            codes[front] = code;
            front += code <= most ? 1 : 0;
        }
        return front;
    }

    private void reserve(int count) {
        if (codes.length < count) {
            codes = Arrays.copyOf(codes, count + count / 2);
        }
    }
}
