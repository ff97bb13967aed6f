package subak.extract.read;

import org.jspecify.annotations.Nullable;

/** Every row of a block of CSV whose {@link Edges} are known. Its values stay where they lie. */
final class PlainRows implements Input.Part {
    private final char[] text;
    private final Edges edges;
    private long line;

    /** The edge before the next row. */
    private int edge;

    PlainRows(char[] text, Edges edges, long firstLine) {
        this.text = text;
        this.edges = edges;
        line = firstLine;
    }

    @Override
    public boolean next(Cells cells) {
        if (edge + 1 == edges.count()) {
            return false;
        }
        cells.beginIn(text, line++);
        do {
            cells.addSpan(edges.start(edge), edges.end(edge++));
        } while (!edges.endsRow(edge));
        return true;
    }

    /** The next rows, as long as they are sure to be data of the header's width. */
    @Nullable
    EvenRows nextEvenRows(Header header, long after, int most) {
        int width = header.width();
        int first = edge;
        int rows = 0;
        for (boolean due = header.isAbove(line) && line > after; due && rows < most && isData(header, width); rows++) {
            edge += width;
        }
        line += rows;
        return rows == 0 ? null : new EvenRows(text, edges, first, width, line - rows, rows);
    }

    private boolean isData(Header header, int width) {
        if (edge + width >= edges.count() || !edges.endsRow(edge + width)) {
            return false;
        }
        boolean shown = false;
        for (int position = 0; position < width; position++) {
            if (position > 0 && edges.endsRow(edge + position)) {
                return false;
            }
            if (!shown) {
                int start = edges.start(edge + position);
                shown = start < edges.end(edge + position) && header.showsData(position, text[start]);
            }
        }
        return shown;
    }
}
