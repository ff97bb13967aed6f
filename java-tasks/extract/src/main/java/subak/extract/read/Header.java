package subak.extract.read;

import java.util.List;
import java.util.stream.IntStream;
import subak.core.project.Format;

/** The names of a table's fields, where the rows of a CSV file or a sheet must fit. */
final class Header {
    private final List<String> names;
    private final List<String> plainNames;
    private final long line;
    private final int[] positions;

    private final int named;
    private final int leastWidth;
    private final int[] initials;

    /** A row that may be the header. */
    record Candidate(long line, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    private Header(Candidate row, List<Candidate> below, FieldNames wanted) {
        names = row.cells();
        plainNames = names.stream().map(FieldNames::plain).toList();
        line = row.line();
        initials = names.stream()
                .mapToInt(name -> name.isEmpty() ? 0 : Character.toLowerCase(name.charAt(0)) | 0x20)
                .toArray();
        positions = wanted.positions(names, line);

        named = IntStream.range(0, names.size())
                        .filter(i -> !names.get(i).isEmpty())
                        .max()
                        .orElse(-1)
                + 1;
        if (line > 0) {
            leastWidth = named;
            return;
        }
        int widest = below.stream().mapToInt(each -> each.cells().size()).max().orElse(named);
        wanted.require(column -> positions[column] < widest, names.subList(0, Math.min(widest, named)), 0);
        leastWidth = IntStream.range(0, positions.length)
                .filter(column -> !wanted.columns().get(column).optional())
                .map(column -> positions[column] + 1)
                .max()
                .orElse(0);
    }

    /** The stated header, or else the best among a file's first rows. A file with no rows has all its fields. */
    static Header of(List<Candidate> rows, Format format, FieldNames wanted) {
        if (!format.header().isEmpty()) {
            return new Header(new Candidate(0, format.header()), rows, wanted);
        }
        return rows.isEmpty()
                ? new Header(new Candidate(0, List.of()), rows, new FieldNames(List.of()))
                : new Header(best(rows, wanted), rows, wanted);
    }

    /** The first row that names the most columns or, if none names any, the first that is as full as a usual row. */
    static Candidate best(List<Candidate> rows, FieldNames wanted) {
        Candidate best = null;
        int most = 0;
        for (Candidate row : rows) {
            int matches = wanted.matches(row.cells());
            if (matches > most) {
                best = row;
                most = matches;
            }
            if (most == wanted.columns().size()) {
                break;
            }
        }
        long usual = rows.stream().mapToLong(Candidate::filled).sorted().toArray()[rows.size() / 2];
        return best != null
                ? best
                : rows.stream()
                        .filter(row -> row.filled() * 4 >= usual * 3)
                        .findFirst()
                        .orElseThrow();
    }

    List<String> names() {
        return names.subList(0, named);
    }

    int position(int column) {
        return column < positions.length ? positions[column] : -1;
    }

    int width() {
        return names.size();
    }

    /** Whether there is a header, and data may start by this line. */
    boolean isAbove(long other) {
        return named > 0 && line < other;
    }

    /** Whether a cell that starts with this shows that its row is neither empty nor the header again. */
    boolean showsData(int position, char first) {
        return first > ' ' && first <= '~' && position < named && (first | 0x20) != initials[position];
    }

    /** Whether it is a data row: not a title, not empty, and not the header again. */
    boolean isData(Cells row) {
        if (row.line() <= line || row.filledWidth() == 0) {
            return false;
        }
        if (named == 0) {
            throw new Unreadable(
                    row.line(),
                    "no header was found at the start of the file; remove the empty rows, or state header under format");
        }
        return !isRepeatedBy(row);
    }

    void checkWidth(Cells row, String delimiter) {
        boolean tooWide = row.width() > names.size() && row.filledWidth() > named;
        if (tooWide || row.width() < leastWidth) {
            row.setFault(new Cells.Fault("width", String.join(delimiter, row.texts()), tooWide ? 0 : row.width()));
        }
    }

    private boolean isRepeatedBy(Cells row) {
        for (int position = 0; position < named; position++) {
            String name = names.get(position);
            if (row.isEmpty(position) != name.isEmpty()
                    || (!name.isEmpty()
                            && Character.toLowerCase(row.characters()[row.start(position)])
                                    != Character.toLowerCase(name.charAt(0)))) {
                return false;
            }
        }
        return IntStream.range(0, named)
                .allMatch(i -> FieldNames.plain(row.text(i)).equals(plainNames.get(i)));
    }
}
