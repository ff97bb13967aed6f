package subak.merge.keys;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The keys of some rows, in a file: the number of places and of entries, the places, and then one entry for each row, in
 * order of hash. An entry is the key's hash above the number of the row's place. Where there are too many places the
 * numbers wrap around, which like a collision of hashes only makes a merge look in more places than it must. Where there
 * are few, the hash goes on in the bits that they leave, which tells a run's own keys apart more surely.
 */
final class Run {
    static final int PLACE_BITS = 20;
    static final int HASH_BITS = Long.SIZE - 1 - PLACE_BITS;
    static final int DROPPED_BITS = Long.SIZE - HASH_BITS;
    static final int PLACE_MASK = (1 << PLACE_BITS) - 1;
    private static final int HEADER = 3;
    private static final int GUESSES = 2;

    private final Path file;
    private final Blocks blocks;
    private final int placeCount;
    private final int placeMask;
    private final long size;
    private final long start;
    private final BitSet marked = new BitSet();
    /** Hashes are looked up in order, so a search that starts here stays on one page of memory. */
    private long lastFound;

    Run(Path file, long seed) {
        this.file = file;
        blocks = new Blocks(file, seed);
        placeCount = (int) blocks.get(0);
        size = blocks.get(1);
        placeMask = (int) blocks.get(2);
        start = HEADER + (long) placeCount;
        // Finds a file that was cut short, before a search can step outside it.
        blocks.get(start + size - 1);
    }

    static Run write(
            Path file, long seed, List<Place> places, int placeMask, long size, Consumer<Blocks.Output> entries) {
        try (Blocks.Output out = new Blocks.Output(file, seed)) {
            out.add(places.size());
            out.add(size);
            out.add(placeMask);
            places.forEach(place -> out.add(place.packed()));
            entries.accept(out);
        }
        return new Run(file, seed);
    }

    /** One run with the entries of two. */
    static Run join(Path file, long seed, Run first, Run second) {
        List<Place> places = new ArrayList<>(first.places(place -> true));
        places.addAll(second.places(place -> true));
        return write(file, seed, places, PLACE_MASK, first.size + second.size, out -> {
            long left = 0;
            for (long right = 0; right < second.size; right++) {
                long entry = second.entry(right);
                for (long other; left < first.size && (other = first.entry(left)) < entry; left++) {
                    out.add(first.joinable(other, 0));
                }
                out.add(second.joinable(entry, first.placeCount));
            }
            while (left < first.size) {
                out.add(first.joinable(first.entry(left++), 0));
            }
        });
    }

    /** The entry with every bit that a place can have, in a run with so many places before this one's. */
    private long joinable(long entry, int before) {
        return (entry & ~PLACE_MASK) | ((place(entry) + before) & PLACE_MASK);
    }

    int place(long entry) {
        return (int) entry & placeMask;
    }

    /** Whether two of its entries are of one key, as far as it can tell. */
    boolean sameKey(long entry, long other) {
        return (entry | placeMask) == (other | placeMask);
    }

    Path file() {
        return file;
    }

    long size() {
        return size;
    }

    /** Reads the entries from a position on, as many as there are or fit, and gives their number. */
    int read(long position, long[] entries) {
        int count = (int) Math.min(entries.length, size - position);
        blocks.get(start + position, entries, count);
        return count;
    }

    long hash(long position) {
        return entry(position) >> PLACE_BITS;
    }

    /** Marks the places of all entries with this hash, and gives whether there is any. */
    boolean mark(long hash) {
        boolean found = false;
        for (long position = firstFrom(hash); position < size && hash(position) == hash; position++) {
            marked.set(place(entry(position)));
            found = true;
        }
        return found;
    }

    /** The day of each place, by its number; none if the numbers wrap around. */
    int[] days() {
        return placeCount > placeMask
                ? new int[0]
                : places(place -> true).stream().mapToInt(Place::epochDay).toArray();
    }

    List<Place> markedPlaces() {
        return places(place -> marked.get(place & placeMask));
    }

    private List<Place> places(Predicate<Integer> wanted) {
        return IntStream.range(0, placeCount)
                .filter(wanted::test)
                .mapToObj(place -> Place.of(blocks.get(HEADER + (long) place)))
                .toList();
    }

    private long entry(long position) {
        return blocks.get(start + position);
    }

    private long peek(long position) {
        return blocks.peek(start + position) >> PLACE_BITS;
    }

    /** The first position whose hash is not lower. Hashes spread evenly, so a few guesses come within a few entries. */
    private long firstFrom(long hash) {
        if (size == 0) {
            return 0;
        }
        double density = size / (double) (1L << HASH_BITS);
        long guess = Math.min(size - 1, lastFound);
        for (int round = 0; round < GUESSES; round++) {
            guess = Math.max(0, Math.min(size - 1, guess + (long) ((hash - peek(guess)) * density)));
        }
        long below = guess;
        for (long stride = 1; below >= 0 && peek(below) >= hash; stride *= 2) {
            below = Math.max(-1, below - stride);
        }
        long above = below + 1;
        for (long stride = 1; above < size && peek(above) < hash; stride *= 2) {
            above = Math.min(size, above + stride);
        }
        while (above - below > 1) {
            long middle = (below + above) >> 1;
            if (peek(middle) < hash) {
                below = middle;
            } else {
                above = middle;
            }
        }
        // Two sound neighbours prove the answer, whatever steered the search. The caller reads the upper one.
        if (below >= 0) {
            entry(below);
        }
        lastFound = above;
        return above;
    }
}
