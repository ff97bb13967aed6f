package subak.extract.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import subak.core.project.Format;

/** Delimited text. */
final class CsvInput implements Input {
    /** A comma comes last, because it is the likeliest to stand inside a value. */
    private static final List<String> DELIMITERS = List.of("\t", ";", "|", ",");

    private final String delimiter;
    private final Header header;
    private final Blocks blocks;

    private record Reading(String delimiter, List<Header.Candidate> rows, long score) {}

    private CsvInput(InputFile file, String delimiter, Header header) {
        this.delimiter = delimiter;
        this.header = header;
        blocks = new Blocks(file, delimiter.equals(Format.WHITESPACE) ? " \t" : delimiter);
    }

    static CsvInput open(InputFile file, FieldNames wanted) {
        Format format = file.format();
        Blocks.Block start;
        try (Blocks lines = new Blocks(file, "")) {
            start = Objects.requireNonNullElse(lines.next(), new Blocks.Block(new char[0], 0, 1, false, null));
        }
        String text = firstLines(start);
        List<String> delimiters = format.delimiter() != null
                ? List.of(format.delimiter())
                : DELIMITERS.stream()
                        .filter(each -> each.equals(",") || text.contains(each))
                        .toList();
        Reading best = Collections.max(
                delimiters.stream()
                        .map(each -> read(text, each, format, wanted))
                        .toList(),
                Comparator.comparingLong(Reading::score));
        return new CsvInput(file, best.delimiter(), Header.of(best.rows(), format, wanted));
    }

    private static String firstLines(Blocks.Block block) {
        char[] text = block.text();
        int end = 0;
        for (int lines = 0; end < block.length() && lines < Limits.TITLE_LINES; end++) {
            boolean lineEnd =
                    text[end] == '\n' || (text[end] == '\r' && (end + 1 == block.length() || text[end + 1] != '\n'));
            lines += lineEnd ? 1 : 0;
        }
        return new String(text, 0, end);
    }

    /** The first rows as one delimiter cuts them, and how well that suits the header. */
    private static Reading read(String text, String delimiter, Format format, FieldNames wanted) {
        List<Header.Candidate> rows = new ArrayList<>();
        Cells cells = new Cells();
        boolean padded =
                text.contains(delimiter + " \"") || (text.contains("\" ") && !delimiter.equals(Format.WHITESPACE));
        Part part = CsvRows.of(new Blocks.Block(text.toCharArray(), text.length(), 1, padded, null), delimiter);
        try {
            while (rows.size() < Limits.TITLE_ROWS && part.next(cells)) {
                if (cells.filledWidth() > 0) {
                    rows.add(new Header.Candidate(cells.line(), cells.texts()));
                }
            }
        } catch (Unreadable e) {
            if (rows.isEmpty() && cells.width() >= Limits.FIELDS) {
                throw e;
            }
        }
        if (rows.isEmpty()) {
            return new Reading(delimiter, rows, 0);
        }
        if (!format.header().isEmpty()) {
            int width = format.header().size();
            return new Reading(
                    delimiter,
                    rows,
                    rows.stream()
                            .mapToLong(row -> row.filled() > width
                                    ? 0
                                    : Math.min(width, row.cells().size()))
                            .sum());
        }
        List<String> names = Header.best(rows, wanted).cells();
        long fitting = names.size() == 1
                ? 0
                : rows.stream()
                        .filter(row -> row.cells().size() == names.size())
                        .count();
        return new Reading(delimiter, rows, ((long) wanted.matches(names) << 32) + (fitting << 16) + names.size());
    }

    @Override
    public @Nullable Part nextPart() {
        Blocks.Block block = blocks.next();
        if (block == null) {
            return null;
        }
        Part rows = CsvRows.of(block, delimiter);
        String between = delimiter.equals(Format.WHITESPACE) ? " " : delimiter;
        return new Part() {
            @Override
            public @Nullable EvenRows nextEvenRows(long after, int most) {
                return rows instanceof PlainRows plain ? plain.nextEvenRows(header, after, most) : null;
            }

            @Override
            public boolean next(Cells cells) {
                while (rows.next(cells)) {
                    if (header.isData(cells)) {
                        header.checkWidth(cells, between);
                        return true;
                    }
                }
                blocks.recycle(block);
                return false;
            }
        };
    }

    @Override
    public List<String> fields() {
        return header.names();
    }

    @Override
    public int position(int column) {
        return header.position(column);
    }

    @Override
    public boolean usesSemicolons() {
        return delimiter.equals(";");
    }

    @Override
    public void close() {
        blocks.close();
    }
}
