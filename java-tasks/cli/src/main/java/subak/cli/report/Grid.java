package subak.cli.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import subak.cli.monitor.Level;
import subak.core.Words;

/** A table on the page. */
record Grid(List<Cell> head, List<List<Cell>> lines) {
    private static final int LONGEST = 400;

    /**
     * @param style CSS classes
     * @param bar the width in percent of a bar beside the text
     */
    record Cell(String text, String style, @Nullable String bar) {}

    static Grid of(Cell... head) {
        return new Grid(List.of(head), new ArrayList<>());
    }

    void add(Cell... cells) {
        lines.add(List.of(cells));
    }

    static Cell text(Object text) {
        return new Cell(text.toString(), "", null);
    }

    /** Text that came from outside, so it may be long or hold anything. */
    static Cell prose(@Nullable String text) {
        String whole = Objects.toString(text, "");
        String cut = whole.codePointCount(0, whole.length()) > LONGEST
                ? whole.substring(0, whole.offsetByCodePoints(0, LONGEST)) + "…"
                : whole;
        return new Cell(Words.visibleLines(cut), "prose", null);
    }

    static Cell number(String text) {
        return new Cell(text, "number", null);
    }

    static Cell count(long count) {
        return number(Words.number(count));
    }

    static Cell share(long part, long whole) {
        return new Cell(
                Figures.percent(part, whole), "share", Figures.coordinate(whole == 0 ? 0 : 100.0 * part / whole));
    }

    static Cell state(String word, Level level) {
        return new Cell(word, "state " + level, null);
    }
}
