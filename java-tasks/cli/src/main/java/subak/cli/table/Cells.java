package subak.cli.table;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes users' text harmless where it is shown. */
public final class Cells {
    /** What a spreadsheet takes for the start of a formula. Java and DuckDB read these two patterns alike. */
    public static final String FORMULA_START = "^(?:[\\t\\r]|\\s*[-=+@＝＋－＠])";

    /** A signed number or a lone dash, which starts like a formula but is none. */
    public static final String NO_FORMULA = "-|[-+](?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?";

    private static final Pattern FORMULA = Pattern.compile(FORMULA_START);
    private static final Pattern HARMLESS = Pattern.compile(NO_FORMULA);

    /** Control characters, line breaks, and the marks that reverse the direction of text. */
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\u2028-\\u202E\\u2066-\\u2069]");

    private Cells() {}

    /** For CSV: text that would run as a formula gets an apostrophe in front. A number stays as it is. */
    public static String forSpreadsheet(String text) {
        return FORMULA.matcher(text).lookingAt() && !HARMLESS.matcher(text).matches() ? "'" + text : text;
    }

    /** For a terminal: characters that would move the cursor or break the line are spelled as escapes. */
    public static String visible(String text) {
        return UNSEEN.matcher(text)
                .replaceAll(
                        found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
    }

    private static String escape(char unseen) {
        return switch (unseen) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(unseen);
        };
    }
}
