package subak.engine;

import java.util.ArrayList;
import java.util.List;

/**
 * The strings of an {@link OutVector} that are too long to lie in it. They are gathered on pages, since only DuckDB can
 * give them memory, and asking it costs more than copying a few dozen bytes.
 */
final class LongTexts {
    private static final int PAGE = 16 << 10;

    private final List<byte[]> pages = new ArrayList<>();
    private byte[] last = new byte[0];
    private int used;

    /** Makes room for a text, and gives its place. */
    long reserve(int length) {
        if (length > last.length - used) {
            last = new byte[Math.max(PAGE, length)];
            pages.add(last);
            used = 0;
        }
        used += length;
        return (long) (pages.size() - 1) << Integer.SIZE | (used - length);
    }

    /** Gives back the room that was reserved last. */
    void release(int length) {
        used -= length;
        if (used == 0) {
            pages.remove(pages.size() - 1);
            last = new byte[0];
        }
    }

    static int pageNumber(long place) {
        return (int) (place >> Integer.SIZE);
    }

    static int start(long place) {
        return (int) place;
    }

    byte[] page(long place) {
        return pages.get(pageNumber(place));
    }

    byte[][] pages() {
        return pages.toArray(byte[][]::new);
    }
}
