package subak.cli.table;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.Json;

/** Spells values exactly, and the same way whether DuckDB or Java made them. */
public final class Values {
    private static final Pattern NUMBER =
            Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*");
    private static final Pattern NESTED = Pattern.compile("(?s).*]|(MAP|STRUCT|TUPLE)\\(.*");
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.MICRO_OF_SECOND, 0, 6, true)
            .appendOffset("+HH:mm:ss", "+00")
            .toFormatter(Locale.ROOT);

    private Values() {}

    /** SQL for the text of an expression of a DuckDB type. Lists and maps are JSON. */
    public static String sql(String expression, String type) {
        return "CAST(" + (NESTED.matcher(type).matches() ? "to_json(" + expression + ")" : expression) + " AS VARCHAR)";
    }

    public static boolean isNumber(String type) {
        return kindOfType(type) == Heading.Kind.NUMBER;
    }

    public static String time(Instant time, ZoneId zone) {
        return TIME.format(time.atZone(zone));
    }

    static @Nullable String text(@Nullable Object value, ZoneId zone) {
        if (value instanceof Instant instant) {
            return time(instant, zone);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return value instanceof Collection<?> ? Json.text(value) : Objects.toString(value, null);
    }

    static Heading.Kind kindOfType(String type) {
        if (type.equals("BOOLEAN") || NESTED.matcher(type).matches()) {
            return Heading.Kind.JSON;
        }
        if (NUMBER.matcher(type).matches()) {
            return Heading.Kind.NUMBER;
        }
        return type.startsWith("TIMESTAMP") ? Heading.Kind.TIME : Heading.Kind.TEXT;
    }

    static Heading.Kind kindOfValue(Object value) {
        if (value instanceof Boolean || value instanceof Collection<?>) {
            return Heading.Kind.JSON;
        }
        if (value instanceof Number) {
            return Heading.Kind.NUMBER;
        }
        return value instanceof Instant ? Heading.Kind.TIME : Heading.Kind.TEXT;
    }
}
