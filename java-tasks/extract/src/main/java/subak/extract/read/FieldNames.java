package subak.extract.read;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import subak.core.Words;
import subak.core.project.Column;

/** Finds the fields that columns are read from. */
public final class FieldNames {
    private static final Pattern GAP = Pattern.compile("[\\s_-]+");
    private static final int MOST_SHOWN = 20;

    private final List<Column> columns;

    /** For each column, a test for each of its aliases. */
    private final List<List<Predicate<String>>> aliases;

    public FieldNames(List<Column> columns) {
        this.columns = columns;
        aliases = columns.stream()
                .map(column -> column.from().stream().map(FieldNames::test).toList())
                .toList();
    }

    /** A name without what may differ between two spellings of it. */
    public static String plain(String name) {
        String folded = Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        return GAP.matcher(folded.strip()).replaceAll(" ");
    }

    List<Column> columns() {
        return columns;
    }

    /** Which of a column's aliases names the field, from 0; -1 if none does. */
    int alias(int column, String plainField) {
        List<Predicate<String>> tests = aliases.get(column);
        for (int alias = 0; alias < tests.size(); alias++) {
            if (tests.get(alias).test(plainField)) {
                return alias;
            }
        }
        return -1;
    }

    /** Whether a column may be read from a path that goes on from this one. */
    boolean reachesBelow(int column, String plainPath) {
        return columns.get(column).from().stream()
                .map(FieldNames::plain)
                .anyMatch(alias -> alias.startsWith(plainPath + ".") || (alias.contains("*") && alias.contains(".")));
    }

    boolean hasWildcard(int column) {
        return columns.get(column).from().stream().anyMatch(alias -> alias.contains("*"));
    }

    /** How many of the columns these fields could fill. */
    int matches(List<String> fields) {
        List<String> plain = fields.stream()
                .filter(field -> !field.isEmpty())
                .map(FieldNames::plain)
                .toList();
        return (int) IntStream.range(0, columns.size())
                .filter(column -> plain.stream().anyMatch(field -> alias(column, field) >= 0))
                .count();
    }

    /** The position of each column's field, or -1. It refuses fields that lack a required one, or have it twice. */
    public int[] positions(List<String> fields, long line) {
        List<String> plain = fields.stream().map(FieldNames::plain).toList();
        int[] positions = new int[columns.size()];
        Arrays.setAll(positions, column -> position(column, fields, plain, line));
        require(column -> positions[column] >= 0, fields, line);
        return positions;
    }

    void require(IntPredicate present, List<String> fields, long line) {
        List<String> missing = IntStream.range(0, columns.size())
                .filter(column -> !present.test(column) && !columns.get(column).optional())
                .mapToObj(column ->
                        "'" + String.join("' or '", columns.get(column).from()) + "'")
                .toList();
        if (!missing.isEmpty()) {
            throw new Unreadable(
                    line,
                    "it has no field " + String.join(", ", missing) + "; it has " + shown(fields)
                            + ". Name the column's field with from, or set optional: true to read nulls"
                            + (missing.size() == columns.size()
                                    ? ". If the file has no header or another delimiter, state header or delimiter under format"
                                    : ""));
        }
    }

    /** The fields that no column reads. */
    public List<String> undeclared(List<String> fields) {
        return fields.stream()
                .filter(field -> !field.isEmpty() && matches(List.of(field)) == 0)
                .toList();
    }

    public static String shown(List<String> fields) {
        return fields.stream().limit(MOST_SHOWN).map(FieldNames::quoted).collect(joining(", "))
                + (fields.size() > MOST_SHOWN ? " and " + Words.number(fields.size() - MOST_SHOWN) + " more" : "");
    }

    /** A file's text, made short and safe for a message. */
    public static String quoted(String text) {
        int most = 60;
        String start = text.length() > most ? text.substring(0, most) + "..." : text;
        return "'" + start.replaceAll("\\p{Cc}", " ") + "'";
    }

    /** The first alias that names a field decides. Among fields that differ only in spelling, the exact one wins. */
    private int position(int column, List<String> fields, List<String> plain, long line) {
        for (int alias = 0; alias < aliases.get(column).size(); alias++) {
            Predicate<String> test = aliases.get(column).get(alias);
            String written = columns.get(column).from().get(alias);
            List<Integer> found = IntStream.range(0, fields.size())
                    .filter(field -> !fields.get(field).isEmpty() && test.test(plain.get(field)))
                    .boxed()
                    .toList();
            List<Integer> exact = found.stream()
                    .filter(field -> fields.get(field).equals(written))
                    .toList();
            if (found.size() == 1 || exact.size() == 1) {
                return (found.size() == 1 ? found : exact).get(0);
            }
            if (!found.isEmpty()) {
                throw ambiguous(column, found.stream().map(fields::get).toList(), line);
            }
        }
        return -1;
    }

    private Unreadable ambiguous(int column, List<String> fields, long line) {
        return new Unreadable(
                line,
                "the column " + columns.get(column).name() + " could be read from any of the fields " + shown(fields)
                        + "; name one exactly with from, or rename one in the file");
    }

    private static Predicate<String> test(String alias) {
        String plain = plain(alias);
        if (!plain.contains("*")) {
            return plain::equals;
        }
        return Pattern.compile(
                        Stream.of(plain.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")))
                .asMatchPredicate();
    }
}
