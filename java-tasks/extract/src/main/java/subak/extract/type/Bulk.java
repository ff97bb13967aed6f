package subak.extract.type;

import subak.engine.AsciiSpans;
import subak.engine.Feed;

/** One thread's room for reading the values of a column all at once. */
final class Bulk {
    final AsciiSpans values = new AsciiSpans();

    /** The text that they lie in. */
    char[] text = new char[0];

    /** Two for each value. */
    final long[] words = new long[2 * Feed.CHUNK];

    /** The rows that were left to be read one by one. */
    final int[] others = new int[Feed.CHUNK];
}
