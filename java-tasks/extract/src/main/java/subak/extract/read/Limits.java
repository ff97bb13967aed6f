package subak.extract.read;

import subak.core.Words;

/** The most that Subak reads. Input past a limit is refused before it can fill the memory. */
public final class Limits {
    public static final int ROW_CHARACTERS = 4_000_000;
    public static final int FIELDS = 16_384;
    public static final int NESTING = 100;

    /** The header lies within this many rows, which lie within {@link #TITLE_LINES} lines. */
    public static final int TITLE_ROWS = 100;

    static final int TITLE_LINES = 300;

    /** A packed file may unpack to this many times its size, and always to {@link #UNPACKED_BYTES}. */
    public static final int UNPACKED_RATIO = 200;

    public static final long UNPACKED_BYTES = 64L << 20;

    private Limits() {}

    static long mostUnpacked(long packed) {
        return Math.max(UNPACKED_BYTES, packed * UNPACKED_RATIO);
    }

    static Unreadable tooPacked() {
        return new Unreadable("it unpacks to more than " + UNPACKED_RATIO + " times its size, which is the limit;"
                + " deliver it unpacked, as CSV or JSON Lines");
    }

    static Unreadable tooLong(long line) {
        return new Unreadable(
                line,
                "the row is longer than the limit of " + Words.count(ROW_CHARACTERS, "character")
                        + "; is a quote left open?");
    }

    static Unreadable tooWide(long line) {
        return new Unreadable(line, "the row has more than the limit of " + Words.count(FIELDS, "field"));
    }
}
