package subak.cli.table;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;
import subak.core.Words;

/** Aligned columns for people. The first rows set the widths, so that the rest need not be held. */
final class TextPrinter implements Printer {
    private static final int ROWS_MEASURED = 1000;

    /** A longer cell is printed whole, but does not widen its column. */
    private static final int WIDEST = 60;

    private final List<Heading> headings;
    private final PrintWriter out;
    private final int[] widths;
    private final List<List<String>> held = new ArrayList<>();
    private boolean started;

    TextPrinter(List<Heading> headings, PrintWriter out) {
        this.headings = headings;
        this.out = out;
        this.widths = new int[headings.size()];
        hold(headings.stream().map(heading -> Words.visible(heading.name())).toList());
    }

    @Override
    public void row(List<@Nullable String> cells) {
        List<String> shown = cells.stream()
                .map(cell -> cell == null ? "" : Words.visible(cell))
                .toList();
        if (started) {
            print(shown);
        } else {
            hold(shown);
            if (held.size() > ROWS_MEASURED) {
                finish();
            }
        }
    }

    @Override
    public void finish() {
        if (!started) {
            held.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
            held.forEach(this::print);
            held.clear();
            started = true;
        }
    }

    private void hold(List<String> cells) {
        held.add(cells);
        Arrays.setAll(widths, column -> Math.max(widths[column], Math.min(WIDEST, width(cells.get(column)))));
    }

    private void print(List<String> cells) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
            line.add(headings.get(column).kind() == Heading.Kind.NUMBER ? padding + cell : cell + padding);
        }
        out.println(line.toString().stripTrailing());
    }

    private static int width(String text) {
        return text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
