package subak.extract.pull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import subak.core.project.Column;

/** How far a query's rows have been pulled: the highest number, local time or instant seen in one column. */
final class Cursor {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT);

    private final Column column;
    private final ZoneId zone;
    private final Instant now;
    private final @Nullable String reread;
    private @Nullable Value highest;
    private long ahead;

    /** A BigDecimal, LocalDateTime or OffsetDateTime, and a number that orders it. */
    private record Value(Object value, BigDecimal order) {}

    Cursor(Column column, @Nullable String reread, ZoneId zone, Instant now, @Nullable String start) {
        this.column = column;
        this.reread = reread;
        this.zone = zone;
        this.now = now;
        highest = start == null ? null : parse(start).orElse(null);
    }

    @Nullable
    String text() {
        return highest == null ? null : highest.value().toString();
    }

    /** How many values lay in the future. */
    long ahead() {
        return ahead;
    }

    /** Where the next pull starts, or null for the beginning. */
    @Nullable
    Object bound() {
        if (highest == null || reread == null) {
            return highest == null ? null : highest.value();
        }
        if (highest.value() instanceof BigDecimal number) {
            return number.subtract(
                    column.type().isTime()
                            ? BigDecimal.valueOf(Duration.parse(reread).toSeconds() * perSecond())
                            : new BigDecimal(reread));
        }
        return ((Temporal) highest.value()).minus(Duration.parse(reread));
    }

    /** One wrong time in the future would hide every row until then, so the cursor never passes the present. */
    void see(String text) {
        Optional<Value> seen = parse(text);
        if (seen.isEmpty()) {
            return;
        }
        if (column.type().isTime() && seen.get().order().compareTo(seconds(now)) > 0) {
            ahead++;
        } else if (highest == null || seen.get().order().compareTo(highest.order()) > 0) {
            highest = seen.get();
        }
    }

    /** A value in any other spelling is passed over, which leaves the cursor behind and so loses nothing. */
    private Optional<Value> parse(String text) {
        if (NUMBER.matcher(text).matches()) {
            BigDecimal number = new BigDecimal(text);
            if (!column.type().isTime()) {
                return Optional.of(new Value(number, number));
            }
            return column.formats().stream().anyMatch(format -> format.startsWith("epoch_"))
                    ? Optional.of(new Value(number, number.divide(BigDecimal.valueOf(perSecond()))))
                    : Optional.empty();
        }
        if (!column.type().isTime()) {
            return Optional.empty();
        }
        try {
            Object time = TIME.parseBest(text.replaceFirst(" ", "T"), OffsetDateTime::from, LocalDateTime::from);
            Instant instant = time instanceof LocalDateTime local
                    ? local.atZone(zone).toInstant()
                    : ((OffsetDateTime) time).toInstant();
            return Optional.of(new Value(time, seconds(instant)));
        } catch (DateTimeParseException other) {
            return Optional.empty();
        }
    }

    private long perSecond() {
        return column.formats().contains("epoch_ms") ? 1000 : 1;
    }

    private static BigDecimal seconds(Instant time) {
        return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    }
}
