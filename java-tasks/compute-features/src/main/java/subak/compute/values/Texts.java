package subak.compute.values;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Strings as two words: a short one as DuckDB lays it out, and a long one as {@link #LONG} and its place here. Long ones lie
 * end to end on pages, each after its length, since millions of small arrays would keep the collector busy.
 */
final class Texts {
    static final long LONG = -1;

    private static final int LARGEST_PAGE = 8 << 20;

    private volatile byte[][] pages = {new byte[0]};
    /** How much of the last page is taken. */
    private int used;

    /** Gives the text's place. */
    long add(byte[] utf8, int start, int length) {
        byte[][] all = pages;
        if (used + Integer.BYTES + length > all[all.length - 1].length) {
            all = Arrays.copyOf(all, all.length + 1);
            all[all.length - 1] =
                    new byte[Math.max(Integer.BYTES + length, Math.min(LARGEST_PAGE, 2 * all[all.length - 2].length))];
            pages = all;
            used = 0;
        }
        byte[] page = all[all.length - 1];
        ByteBuffer.wrap(page).putInt(used, length).put(used + Integer.BYTES, utf8, start, length);
        long place = (long) (all.length - 1) << 32 | (used + Integer.BYTES);
        used += Integer.BYTES + length;
        return place;
    }

    byte[] page(long place) {
        return pages[(int) (place >> 32)];
    }

    static int start(long place) {
        return (int) place;
    }

    static int length(byte[] page, long place) {
        int at = start(place);
        return page[at - 4] << 24 | (page[at - 3] & 255) << 16 | (page[at - 2] & 255) << 8 | (page[at - 1] & 255);
    }

    /** Keeps its largest page for new texts. */
    void clear() {
        pages = new byte[][] {pages[pages.length - 1]};
        used = 0;
    }

    boolean isEmpty() {
        return used == 0;
    }

    long bytes() {
        return Stream.of(pages).mapToLong(page -> page.length).sum();
    }

    byte[] utf8(long first, long second) {
        if (first == LONG) {
            byte[] page = page(second);
            return Arrays.copyOfRange(page, start(second), start(second) + length(page, second));
        }
        byte[] both = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(first)
                .putLong(second)
                .array();
        return Arrays.copyOfRange(both, Integer.BYTES, Integer.BYTES + (int) first);
    }

    /** Eight bytes from an offset on, padded with zeros, as a number that sorts as they do. */
    long eightBytes(long first, long second, int offset) {
        if (first != LONG && offset == 0) {
            return Long.reverseBytes(first >>> 32 | second << 32);
        }
        return ByteBuffer.wrap(Arrays.copyOfRange(utf8(first, second), offset, offset + Long.BYTES))
                .getLong();
    }

    /** By UTF-8 bytes, as DuckDB sorts. */
    int compare(long first, long second, Texts other, long otherFirst, long otherSecond) {
        if (first == LONG || otherFirst == LONG) {
            return Arrays.compareUnsigned(utf8(first, second), other.utf8(otherFirst, otherSecond));
        }
        int order = Integer.compareUnsigned((int) Long.reverseBytes(first), (int) Long.reverseBytes(otherFirst));
        if (order == 0) {
            order = Long.compareUnsigned(Long.reverseBytes(second), Long.reverseBytes(otherSecond));
        }
        return order == 0 ? (int) first - (int) otherFirst : order;
    }

    void save(Saved.Writer out) {
        byte[][] all = pages;
        out.number(all.length);
        for (int page = 0; page < all.length; page++) {
            out.bytes(all[page], page == all.length - 1 ? used : all[page].length);
        }
    }

    void restore(Saved.Reader in) {
        byte[][] all = new byte[(int) in.number()][];
        Arrays.setAll(all, page -> in.bytes());
        used = all[all.length - 1].length;
        pages = all;
    }
}
