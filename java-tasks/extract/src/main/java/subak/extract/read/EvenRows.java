package subak.extract.read;

import subak.engine.AsciiSpans;

/** Data rows of one width, each on the line after the last. Reading them a column at a time is much the quicker. */
public final class EvenRows {
    private final char[] text;
    private final Edges edges;
    private final int firstEdge;
    private final int width;
    private final long firstLine;
    private final int rows;

    EvenRows(char[] text, Edges edges, int firstEdge, int width, long firstLine, int rows) {
        this.text = text;
        this.edges = edges;
        this.firstEdge = firstEdge;
        this.width = width;
        this.firstLine = firstLine;
        this.rows = rows;
    }

    public int rows() {
        return rows;
    }

    public char[] text() {
        return text;
    }

    public long line(int row) {
        return firstLine + row;
    }

    /** In characters. */
    public int length() {
        return edges.at(firstEdge + rows * width) - edges.at(firstEdge);
    }

    /** Gives one position's values with their outer spaces, unless the rows' text is not all ASCII. */
    public boolean column(int position, AsciiSpans into) {
        if (!edges.lendTo(into, rows)) {
            return false;
        }
        for (int row = 0; row < rows; row++) {
            into.starts[row] = start(row, position);
            into.ends[row] = end(row, position);
        }
        return true;
    }

    private int start(int row, int position) {
        return edges.start(firstEdge + row * width + position);
    }

    private int end(int row, int position) {
        return edges.end(firstEdge + row * width + position);
    }

    /** Makes one value the only cell. */
    public void cell(int row, int position, Cells cells) {
        cells.beginIn(text, line(row));
        cells.addSpan(start(row, position), end(row, position));
    }

    public void row(int row, Cells cells) {
        cells.beginIn(text, line(row));
        for (int position = 0; position < width; position++) {
            cells.addSpan(start(row, position), end(row, position));
        }
    }
}
