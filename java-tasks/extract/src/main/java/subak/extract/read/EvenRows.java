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
        return start(rows, 0) - start(0, 0);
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
        return edges.at(firstEdge + row * width + position) + 1;
    }

    private int end(int row, int position) {
        int end = start(row, position + 1) - 1;
        return position == width - 1 && end > 0 && text[end - 1] == '\r' ? end - 1 : end;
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
