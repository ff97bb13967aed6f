package subak.extract.type;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a number apart as people write it: with grouping, a currency sign, or brackets for a minus. */
final class NumberSpelling {
    private static final int LONGEST = 400;
    private static final String CURRENCY = "[A-Z]{0,2}\\p{Sc}|Rp\\.?";
    private static final Pattern PARTS = Pattern.compile("([-+]?) ?(?:(" + CURRENCY + ") ?([-+]?))?"
            + "([\\d.,](?:[\\d.,' _]*[\\d.,])?)([eE][-+]?\\d{1,3})?(-?)(?: ?(" + CURRENCY + "))?");

    private boolean negative;
    private String currency = "";
    private String digits = "";
    private String exponent = "";

    /** Says whether the text has the shape of a number. */
    boolean take(String written) {
        if (written.length() > LONGEST) {
            return false;
        }
        String text = Scripts.ascii(written);
        boolean bracketed = text.startsWith("(") && text.endsWith(")");
        Matcher parts = PARTS.matcher(bracketed ? text.substring(1, text.length() - 1) : text);
        if (!parts.matches()) {
            return false;
        }
        String signs = (bracketed ? "-" : "") + parts.group(1) + Objects.toString(parts.group(3), "") + parts.group(6);
        negative = signs.equals("-");
        currency = Objects.toString(parts.group(2), "") + Objects.toString(parts.group(7), "");
        digits = parts.group(4);
        exponent = Objects.toString(parts.group(5), "");
        return signs.length() <= 1;
    }

    String currency() {
        return currency;
    }

    /** The number as a program writes it, if it is one when this is its decimal mark. */
    @Nullable
    String plain(char mark) {
        int markAt = digits.indexOf(mark);
        String whole = ungrouped(markAt < 0 ? digits : digits.substring(0, markAt));
        String fraction = markAt < 0 ? "" : digits.substring(markAt + 1);
        if (whole == null
                || (whole.isEmpty() && fraction.isEmpty())
                || !fraction.chars().allMatch(Character::isDigit)) {
            return null;
        }
        return (negative ? "-" : "") + whole + (fraction.isEmpty() ? "" : "." + fraction) + exponent;
    }

    /** The digits, if they stand in threes or, as in India, in twos before the last three. */
    private @Nullable String ungrouped(String whole) {
        int firstGap = 0;
        while (firstGap < whole.length() && Character.isDigit(whole.charAt(firstGap))) {
            firstGap++;
        }
        if (firstGap == whole.length()) {
            return whole;
        }
        if (firstGap == 0 || firstGap > 3 || whole.charAt(0) == '0' || !exponent.isEmpty()) {
            return null;
        }
        char gap = whole.charAt(firstGap);
        boolean threes = (whole.length() - firstGap) % 4 == 0;
        boolean indian = gap == ',' && firstGap <= 2 && (whole.length() - firstGap) % 3 == 1 && whole.length() > 4;
        for (int i = firstGap; i < whole.length(); i++) {
            int fromEnd = whole.length() - i;
            char c = whole.charAt(i);
            threes &= fromEnd % 4 == 0 ? c == gap : Character.isDigit(c);
            indian &= (fromEnd >= 4 && fromEnd % 3 == 1) ? c == gap : Character.isDigit(c);
        }
        return threes || indian ? whole.replace(String.valueOf(gap), "") : null;
    }
}
