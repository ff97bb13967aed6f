package subak.engine;

import java.util.stream.LongStream;

/** Up to a chunk of values that lie in one ASCII text. A reader fills the same object again and again. */
public final class AsciiSpans {
    /** By an inline string's length, the bits that it fills of its first four bytes and of the eight after them. */
    private static final long[] HEADS = masks(0);

    private static final long[] TAILS = masks(Integer.BYTES);

    public final int[] starts = new int[Feed.CHUNK];
    public final int[] ends = new int[Feed.CHUNK];

    private byte[] bytes = new byte[0];
    private long[] words = new long[0];
    private int count;

    /** The words are the bytes, eight each, with the first as the lowest. They go on for 32 bytes after any value. */
    public void lieIn(byte[] bytes, long[] words, int count) {
        this.bytes = bytes;
        this.words = words;
        this.count = count;
    }

    public int count() {
        return count;
    }

    public byte[] bytes() {
        return bytes;
    }

    public long eightBytes(int at) {
        int shift = at * Byte.SIZE;
        return words[at >> 3] >>> shift | words[(at >> 3) + 1] << 1 << ~shift;
    }

    /** The length of the values that are too long to lie in a vector. */
    int longBytes() {
        int all = 0;
        for (int row = 0; row < count; row++) {
            int length = ends[row] - starts[row];
            all += length > DriverInternals.LONGEST_INLINE ? length : 0;
        }
        return all;
    }

    /** Gives each value the two words that a vector holds, and copies the long ones to a page, from a place on. */
    void lay(long[] words, byte[] page, long firstPlace) {
        long place = firstPlace;
        for (int row = 0; row < count; row++) {
            int start = starts[row];
            int length = ends[row] - start;
            if (length > DriverInternals.LONGEST_INLINE) {
                System.arraycopy(bytes, start, page, LongTexts.start(place), length);
                words[2 * row] = eightBytes(start) << Integer.SIZE | length;
                words[2 * row + 1] = place;
                place += length;
            } else {
                words[2 * row] = (eightBytes(start) & HEADS[length]) << Integer.SIZE | length;
                words[2 * row + 1] = eightBytes(start + Integer.BYTES) & TAILS[length];
            }
        }
    }

    private static long[] masks(int skipped) {
        return LongStream.rangeClosed(-skipped, DriverInternals.LONGEST_INLINE - skipped)
                .map(bytes -> bytes <= 0 ? 0 : -1L >>> Math.max(0, Long.SIZE - Byte.SIZE * bytes))
                .toArray();
    }
}
