package subak.cli.table;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A small table made in Java. A cell is null, text, a number, a boolean, a date, an instant or a list. */
public final class Rows {
    private final List<String> names;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    public Rows(String... names) {
        this.names = List.of(names);
    }

    public void add(@Nullable Object... cells) {
        if (cells.length != names.size()) {
            throw new IllegalArgumentException(cells.length + " cells for the columns " + names);
        }
        rows.add(Arrays.asList(cells));
    }

    List<Heading> headings() {
        return IntStream.range(0, names.size())
                .mapToObj(column -> new Heading(
                        names.get(column),
                        rows.stream()
                                .map(row -> row.get(column))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .map(Values::kindOfValue)
                                .orElse(Heading.Kind.TEXT)))
                .toList();
    }

    void print(Printer printer, ZoneId zone) {
        for (List<@Nullable Object> row : rows) {
            List<@Nullable String> cells = new ArrayList<>();
            row.forEach(value -> cells.add(Values.text(value, zone)));
            printer.row(cells);
        }
    }
}
