package subak.cli.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import subak.core.Words;

/** Numbers as the page shows them, the same in every locale. */
final class Figures {
    private static final MathContext SHORT = new MathContext(4);
    private static final double WHOLE_FROM = 1e3;
    private static final double PLAIN_BELOW = 1e15;
    private static final double PLAIN_FROM = 1e-6;

    private Figures() {}

    /** About four digits; empty for NaN, which stands for no value. */
    static String number(double value) {
        if (!Double.isFinite(value)) {
            return "";
        }
        double size = Math.abs(value);
        if (size >= WHOLE_FROM && size < PLAIN_BELOW) {
            return Words.number(Math.round(value));
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(SHORT).stripTrailingZeros();
        return size >= PLAIN_FROM && size < PLAIN_BELOW ? rounded.toPlainString() : rounded.toString();
    }

    static String percent(long part, long whole) {
        if (whole == 0) {
            return "";
        }
        double percent = 100.0 * part / whole;
        return percent > 0 && percent < 0.1 ? "<0.1%" : number(Math.round(percent * 10) / 10.0) + "%";
    }

    static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.2f s", millis / 1000.0);
    }

    static String time(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).format(time.atZone(zone));
    }

    /** A position in a drawing that is 100 wide and 100 high. */
    static String coordinate(double value) {
        return Double.toString(Math.round(value * 100) / 100.0);
    }
}
