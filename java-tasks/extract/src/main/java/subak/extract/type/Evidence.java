package subak.extract.type;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.extract.read.Cells;
import subak.extract.read.FieldNames;
import subak.extract.read.Unreadable;

/**
 * What the values of one column of a file show about the two things that a value may leave open: which mark is the
 * decimal one, and whether the day or the month comes first. Each thread collects its own.
 */
final class Evidence {
    enum Sign {
        DECIMAL_POINT,
        DECIMAL_COMMA,
        /** A lone dot before three digits. */
        OPEN_DOT,
        /** Such a dot, in a value that does not end in 00. */
        OPEN_DOT_NOT_ROUND,
        OPEN_COMMA,
        DAY_FIRST,
        MONTH_FIRST,
        OPEN_ORDER,
        SHORT_YEAR
    }

    /** How to read the values that could be read in two ways. */
    record Style(boolean decimalComma, boolean monthFirst) {}

    private record Sample(long line, String text) {
        Sample earlier(Sample other) {
            return line <= other.line ? this : other;
        }

        @Override
        public String toString() {
            return FieldNames.quoted(text);
        }
    }

    private final Map<Sign, Sample> first = new EnumMap<>(Sign.class);
    private final Map<String, Sample> currencies = new TreeMap<>();

    /** Rows must come in order. */
    void note(Sign sign, Cells row, int position) {
        if (!has(sign)) {
            first.put(sign, new Sample(row.line(), row.text(position)));
        }
    }

    boolean has(Sign sign) {
        return first.containsKey(sign);
    }

    void noteCurrency(String symbol, Cells row, int position) {
        currencies.computeIfAbsent(symbol, s -> new Sample(row.line(), row.text(position)));
    }

    void add(Evidence other) {
        other.first.forEach((sign, sample) -> first.merge(sign, sample, Sample::earlier));
        other.currencies.forEach((symbol, sample) -> currencies.merge(symbol, sample, Sample::earlier));
    }

    /** The style that the values prove, which is {@code assumed} wherever no value depends on it. */
    Style settle(String column, Style assumed, boolean semicolons) {
        if (currencies.size() > 1) {
            List<Sample> samples = List.copyOf(currencies.values());
            throw mixed(
                    column, samples.get(0), samples.get(1), "currencies; read it as a string, and convert it with sql");
        }
        return new Style(
                decimalComma(column, assumed.decimalComma(), semicolons), monthFirst(column, assumed.monthFirst()));
    }

    private boolean decimalComma(String column, boolean assumed, boolean semicolons) {
        String cure = "state the decimal mark under format, as decimal: \".\" or decimal: \",\"";
        Sample point = sample(Sign.DECIMAL_POINT);
        Sample comma = sample(Sign.DECIMAL_COMMA);
        if (point != null && comma != null) {
            throw mixed(column, point, comma, "decimal marks; " + cure);
        }
        Sample openComma = sample(Sign.OPEN_COMMA);
        Sample open = openComma != null ? openComma : sample(Sign.OPEN_DOT);
        if (open == null) {
            return assumed;
        }
        if (point == null
                && comma == null
                && (openComma != null || semicolons || sample(Sign.OPEN_DOT_NOT_ROUND) == null)) {
            throw new Unreadable(open.line(), open + " in " + column + " could hold thousands or a fraction; " + cure);
        }
        return comma != null;
    }

    private boolean monthFirst(String column, boolean assumed) {
        Sample shortYear = sample(Sign.SHORT_YEAR);
        if (shortYear != null) {
            throw new Unreadable(
                    shortYear.line(),
                    shortYear + " in " + column + " does not show which number is the year; "
                            + patternCure(shortYear, "%y"));
        }
        Sample day = sample(Sign.DAY_FIRST);
        Sample month = sample(Sign.MONTH_FIRST);
        if (day != null && month != null) {
            throw mixed(column, day, month, "orders of day and month; " + patternCure(day, "%Y"));
        }
        Sample open = sample(Sign.OPEN_ORDER);
        if (open != null && day == null && month == null) {
            throw new Unreadable(
                    open.line(),
                    open + " in " + column + " could have the day or the month first; " + patternCure(open, "%Y"));
        }
        return open == null ? assumed : month != null;
    }

    private static String patternCure(Sample sample, String year) {
        String rest = sample.text()
                .replaceFirst("^\\D*\\d+(\\D+)\\d+(\\D+)\\d+", "%d$1%m$2" + year)
                .replaceFirst("\\d+:\\d+:\\d+", "%H:%M:%S")
                .replaceFirst("\\d+:\\d+", "%H:%M")
                .replaceFirst("(?i)%H(.*)[ap]m", "%I$1%p");
        return "state the column's format, such as format: \"" + rest + "\" or \""
                + rest.replaceFirst("%d(.*?)%m", "%m$1%d") + "\"";
    }

    private static Unreadable mixed(String column, Sample one, Sample other, String what) {
        return new Unreadable(
                one.line(),
                one + " in " + column + ", and " + other + " on line " + other.line() + ", have different " + what);
    }

    private @Nullable Sample sample(Sign sign) {
        return first.get(sign);
    }
}
