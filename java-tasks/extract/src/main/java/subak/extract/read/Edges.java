package subak.extract.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.LongBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import subak.engine.AsciiSpans;

/**
 * Where the values end in a block of CSV whose quotes, if it has any, hide no delimiter, line end or quote. It looks at a
 * byte for each character, eight at a time, and keeps its arrays for the next block.
 */
final class Edges {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** Multiplying by this gathers the highest bit of each byte in the highest byte. */
    private static final long GATHER = 0x0002040810204081L;

    /** The characters whose edges are found at once, as the bits of a word. */
    private static final int GROUP = Long.SIZE;

    private final CharsetEncoder encoder = StandardCharsets.ISO_8859_1.newEncoder();
    private final long delimiters;
    private byte[] bytes = new byte[0];
    private long[] words = new long[0];
    private int[] at = new int[1024];
    private boolean ascii;
    private boolean quoted;
    private int count;
    private int lines;

    /** The delimiter is ASCII, and neither NUL nor DEL. */
    Edges(char delimiter) {
        delimiters = delimiter * ONES;
    }

    /** Finds those of the whole rows. It declines a text that has none, a CR with no LF after it, or any other quotes. */
    boolean find(char[] text, int length, boolean last) {
        int end = length;
        while (!last && end > 0 && text[end - 1] != '\n') {
            end--;
        }
        if (end == 0) {
            return false;
        }
        int size = load(text, end);
        if (has('\r', size) && hasLoneReturn(size)) {
            return false;
        }
        at[0] = -1;
        count = 1;
        lines = 0;
        for (int start = 0; start <= end; start += GROUP) {
            add(start);
        }
        quoted = has('"', size);
        return !quoted || quotes(size) == 2 * quotedValues();
    }

    /** Where the value after an edge starts, past its quote. */
    int start(int edge) {
        return at[edge] + (isQuoted(edge) ? 2 : 1);
    }

    /** Where it ends, before its quote or CR. */
    int end(int edge) {
        return outerEnd(edge) - (isQuoted(edge) ? 1 : 0);
    }

    /** The first edge lies before the text. */
    int count() {
        return count;
    }

    int at(int edge) {
        return at[edge];
    }

    boolean endsRow(int edge) {
        return bytes[at[edge]] == '\n';
    }

    int lines() {
        return lines;
    }

    /** Points so many spans at the text, if it is all ASCII. */
    boolean lendTo(AsciiSpans spans, int rows) {
        spans.lieIn(bytes, words, rows);
        return ascii;
    }

    /** Makes the bytes and the words of a text that ends its last row, and counts the words. */
    private int load(char[] text, int end) {
        int padded = (end / GROUP + 2) * GROUP;
        if (bytes.length < padded) {
            bytes = new byte[text.length + 2 * GROUP];
            words = new long[bytes.length / Long.BYTES];
        }
        Arrays.fill(bytes, end, padded, (byte) 0);
        bytes[end] = (byte) (text[end - 1] == '\n' ? 0 : '\n');
        LongBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        int size = padded / Long.BYTES;
        // This encoder uses the processor's vector instructions.
        boolean narrow = !encoder.reset()
                .encode(CharBuffer.wrap(text, 0, end), ByteBuffer.wrap(bytes), true)
                .isError();
        view.get(0, words, 0, size);
        ascii = narrow && isAscii(size);
        if (!ascii) {
            narrow(text, end);
            view.get(0, words, 0, size);
        }
        return size;
    }

    private boolean isAscii(int size) {
        long all = 0;
        for (int i = 0; i < size; i++) {
            all |= words[i];
        }
        return (all & HIGH_BITS) == 0;
    }

    private void narrow(char[] text, int length) {
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) Math.min(text[i], 0x7F);
        }
    }

    private boolean has(char wanted, int size) {
        long all = -1;
        for (int i = 0; i < size; i++) {
            all &= unlike(words[i], wanted * ONES);
        }
        return (~all & HIGH_BITS) != 0;
    }

    private boolean isQuoted(int edge) {
        return quoted && bytes[at[edge] + 1] == '"';
    }

    private int outerEnd(int edge) {
        int end = at[edge + 1];
        return end > 0 && bytes[end - 1] == '\r' ? end - 1 : end;
    }

    private int quotes(int size) {
        int quotes = 0;
        for (int i = 0; i < size; i++) {
            quotes += Long.bitCount(~unlike(words[i], '"' * ONES) & HIGH_BITS);
        }
        return quotes;
    }

    /** Those that have one quote at the start and another at the end. */
    private int quotedValues() {
        int values = 0;
        for (int edge = 0; edge + 1 < count; edge++) {
            values += isQuoted(edge) && start(edge) <= end(edge) && bytes[end(edge)] == '"' ? 1 : 0;
        }
        return values;
    }

    private boolean hasLoneReturn(int size) {
        long lone = 0;
        for (int i = 0; i + 1 < size; i++) {
            long following = words[i] >>> Byte.SIZE | words[i + 1] << 56;
            lone |= ~unlike(words[i], '\r' * ONES) & unlike(following, '\n' * ONES);
        }
        return (lone & HIGH_BITS) != 0;
    }

    private void add(int start) {
        long edges = 0;
        int lineEnds = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            long word = words[start / Long.BYTES + i];
            long notFeeds = unlike(word, '\n' * ONES);
            lineEnds += Long.bitCount(~notFeeds & HIGH_BITS);
            long found = ~(notFeeds & unlike(word, delimiters)) & HIGH_BITS;
            edges |= ((found * GATHER) >>> 56) << (i * Byte.SIZE);
        }
        lines += lineEnds;
        if (count + GROUP > at.length) {
            at = Arrays.copyOf(at, 2 * at.length);
        }
        int next = count;
        for (; edges != 0; edges &= edges - 1) {
            at[next++] = start + Long.numberOfTrailingZeros(edges);
        }
        count = next;
    }

    /** Sets the highest bit of each byte that differs between two words of ASCII, and of no other. */
    private static long unlike(long word, long other) {
        return (word ^ other) + 0x7F * ONES;
    }
}
