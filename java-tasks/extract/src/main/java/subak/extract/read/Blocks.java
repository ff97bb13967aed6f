package subak.extract.read;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Cuts text into blocks of whole rows, and knows the line at which each starts. */
final class Blocks implements AutoCloseable {
    static final int SIZE = 1 << 18;

    /**
     * @param padded whether spaces stand between a quote and its delimiter somewhere
     * @param edges those of its values, if they were plain to see
     */
    record Block(
            char[] text,
            int length,
            long firstLine,
            boolean padded,
            @Nullable Edges edges) {}

    private final Text text;
    private final String delimiters;
    private final int size;
    private final Deque<char[]> spare = new ArrayDeque<>();
    private final Deque<Edges> spareEdges = new ArrayDeque<>();
    private char[] rest = new char[0];
    private long line = 1;
    private boolean padded;

    /** @param delimiters the characters after which a quote opens a field; none if quotes hide no line ends */
    Blocks(InputFile file, String delimiters) {
        this.text = new Text(file);
        this.delimiters = delimiters;
        size = file.isPacked() ? SIZE : (int) Math.min(SIZE, Math.max(1024, file.bytes() + 1));
    }

    synchronized @Nullable Block next() {
        char[] buffer = spare.poll();
        if (buffer == null || buffer.length < 2 * rest.length) {
            buffer = new char[Math.max(size, Math.min(2 * rest.length, Limits.ROW_CHARACTERS + 2))];
        }
        System.arraycopy(rest, 0, buffer, 0, rest.length);
        int length = text.fill(buffer, rest.length);
        while (length > 0) {
            long firstLine = line;
            padded = false;
            Edges edges = edges(buffer, length);
            int end = edges == null
                    ? endOfRows(buffer, length, length < buffer.length)
                    : Math.min(length, edges.at(edges.count() - 1) + 1);
            if (end > 0) {
                rest = Arrays.copyOfRange(buffer, end, length);
                return new Block(buffer, end, firstLine, padded, edges);
            }
            if (length > Limits.ROW_CHARACTERS) {
                throw Limits.tooLong(line);
            }
            buffer = Arrays.copyOf(buffer, Math.min(2 * length, Limits.ROW_CHARACTERS + 2));
            length = text.fill(buffer, length);
        }
        return null;
    }

    /** Takes back a block that has been read to its end, because fresh memory is slow. */
    synchronized void recycle(Block block) {
        spare.push(block.text());
        if (block.edges() != null) {
            spareEdges.push(block.edges());
        }
    }

    /** If it finds them, it moves {@link #line} past their rows. */
    private @Nullable Edges edges(char[] buffer, int length) {
        if (delimiters.length() != 1 || delimiters.charAt(0) == 0 || delimiters.charAt(0) > '~') {
            return null;
        }
        Edges edges = spareEdges.isEmpty() ? new Edges(delimiters.charAt(0)) : spareEdges.pop();
        if (!edges.find(buffer, length, length < buffer.length)) {
            spareEdges.push(edges);
            return null;
        }
        line += edges.lines();
        return edges;
    }

    /** Finds the end of the last whole row, and moves {@link #line} there. */
    private int endOfRows(char[] buffer, int length, boolean last) {
        // Until the text ends, its final character is only looked ahead at.
        int limit = last ? length : length - 1;
        int end = 0;
        long current = line;
        long openedAt = 0;
        for (int i = 0; i < limit; i++) {
            char c = buffer[i];
            if (c > '"') {
                continue;
            }
            if (c == '\n' || (c == '\r' && (i + 1 == length || buffer[i + 1] != '\n'))) {
                current++;
                if (openedAt == 0) {
                    end = i + 1;
                    line = current;
                }
            } else if (c == '"' && !delimiters.isEmpty()) {
                if (openedAt == 0) {
                    openedAt = isEdge(buffer, i, -1, length) ? current : 0;
                } else if (i + 1 < length && buffer[i + 1] == '"') {
                    i++;
                } else if (isEdge(buffer, i, 1, length)) {
                    openedAt = 0;
                } else {
                    throw new Unreadable(
                            openedAt,
                            "text follows the quote that ends a value"
                                    + (current > openedAt ? ", on line " + current : "")
                                    + "; a quote inside a quoted value is written twice. Mend the file, or state its delimiter under format");
                }
            }
        }
        if (last && openedAt > 0) {
            throw new Unreadable(
                    openedAt, "a quote opens here and never closes, so the file is damaged or not yet whole");
        }
        return last ? length : end;
    }

    /** Whether only spaces lie between a quote and the edge of its field, in one direction. */
    private boolean isEdge(char[] buffer, int quote, int step, int length) {
        int i = quote + step;
        while (i >= 0 && i < length && delimiters.indexOf(buffer[i]) < 0 && (buffer[i] == ' ' || buffer[i] == '\t')) {
            i += step;
        }
        boolean edge =
                i < 0 || i >= length || buffer[i] == '\n' || buffer[i] == '\r' || delimiters.indexOf(buffer[i]) >= 0;
        padded |= edge && i != quote + step;
        return edge;
    }

    @Override
    public void close() {
        text.close();
    }
}
