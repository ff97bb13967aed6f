package subak.cli.table;

import java.util.regex.Pattern;

/** Makes users' text harmless where it is shown. */
public final class Cells {
    /** What a spreadsheet takes for the start of a formula. Java and DuckDB read these two patterns alike. */
    public static final String FORMULA_START = "^(?:[\\t\\r]|\\s*[-=+@＝＋－＠])";

    /** A signed number or a lone dash, which starts like a formula but is none. */
    public static final String NO_FORMULA = "-|[-+](?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?";

    private static final Pattern FORMULA = Pattern.compile(FORMULA_START);
    private static final Pattern HARMLESS = Pattern.compile(NO_FORMULA);

    private Cells() {}

    /** For CSV: text that would run as a formula gets an apostrophe in front. A number stays as it is. */
    public static String forSpreadsheet(String text) {
        return FORMULA.matcher(text).lookingAt() && !HARMLESS.matcher(text).matches() ? "'" + text : text;
    }
}
