package subak.extract.read;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of a file, as trimmed text. A reader fills the same object again and again. */
public final class Cells {
    /** What the format knows of a value. */
    public enum Kind {
        /** As a person or a locale spelled it. */
        TEXT,
        /** With a decimal point and no grouping. */
        NUMBER,
        /** In ISO 8601, whatever format its column states. */
        TIME
    }

    private char[] own = new char[256];
    private char[] characters = own;
    private int used;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private Kind[] kinds = new Kind[16];
    private int width;
    private long line;
    private @Nullable Fault fault;

    /**
     * What is wrong with the row as a whole.
     *
     * @param trusted how many of its first cells still hold what their fields should
     */
    public record Fault(String check, String text, int trusted) {}

    void begin(long line) {
        beginIn(own, line);
    }

    /** Begins a row whose values stay in this text, for {@link #addSpan}. */
    @SuppressWarnings("ReferenceEquality")
    void beginIn(char[] text, long line) {
        // Storing a reference costs more than comparing one.
        if (characters != text) {
            characters = text;
        }
        this.line = line;
        used = 0;
        width = 0;
        fault = null;
    }

    void add(char[] text, int from, int length, Kind kind) {
        if (used + length > own.length) {
            growText(length);
        }
        int start = used;
        System.arraycopy(text, from, own, start, length);
        addSpan(start, start + length);
        kinds[width - 1] = kind;
    }

    void addSpan(int from, int to) {
        char[] text = characters;
        int start = from;
        int end = to;
        while (start < end && isSpace(text[start])) {
            start++;
        }
        while (start < end && isSpace(text[end - 1])) {
            end--;
        }
        if (width == starts.length) {
            growWidth();
        }
        used += to - from;
        starts[width] = start;
        ends[width] = end;
        kinds[width++] = Kind.TEXT;
    }

    void add(String text, Kind kind) {
        add(text.toCharArray(), 0, text.length(), kind);
    }

    /** Moves the last cell to an earlier position, for a format whose fields come in any order. */
    void copyLastTo(int position) {
        starts[position] = starts[width - 1];
        ends[position] = ends[width - 1];
        kinds[position] = kinds[width - 1];
    }

    void dropLast() {
        width--;
    }

    void setKind(int position, Kind kind) {
        kinds[position] = kind;
    }

    void setLine(long line) {
        this.line = line;
    }

    void setFault(Fault fault) {
        this.fault = fault;
    }

    /** The physical line where it starts, or its position where the format has no lines. */
    public long line() {
        return line;
    }

    public @Nullable Fault fault() {
        return fault;
    }

    /** In characters. */
    public int length() {
        return used;
    }

    public int width() {
        return width;
    }

    public char[] characters() {
        return characters;
    }

    public int start(int position) {
        return starts[position];
    }

    public int end(int position) {
        return ends[position];
    }

    public Kind kind(int position) {
        return kinds[position];
    }

    public boolean isEmpty(int position) {
        return position < 0 || position >= width || starts[position] == ends[position];
    }

    public String text(int position) {
        return isEmpty(position) ? "" : new String(characters, starts[position], ends[position] - starts[position]);
    }

    public List<String> texts() {
        return IntStream.range(0, width).mapToObj(this::text).toList();
    }

    /** The width without the empty cells at the end. */
    int filledWidth() {
        int filled = width;
        while (filled > 0 && isEmpty(filled - 1)) {
            filled--;
        }
        return filled;
    }

    /** Counts the unseen characters that come with pasted text, padded fields and joined files. */
    public static boolean isSpace(char c) {
        return c <= ' '
                ? Character.isWhitespace(c) || c == 0 || c == 0x1A
                : c >= 0xA0 && (Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B || c == 0x200E || c == 0x200F);
    }

    private void growText(int length) {
        if (used + length > Limits.ROW_CHARACTERS) {
            throw Limits.tooLong(line);
        }
        own = Arrays.copyOf(own, Math.min(Limits.ROW_CHARACTERS, 2 * (used + length)));
        characters = own;
    }

    private void growWidth() {
        if (width >= Limits.FIELDS) {
            throw Limits.tooWide(line);
        }
        starts = Arrays.copyOf(starts, 2 * width);
        ends = Arrays.copyOf(ends, 2 * width);
        kinds = Arrays.copyOf(kinds, 2 * width);
    }
}
