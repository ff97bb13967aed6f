package subak.extract.type;

import static subak.extract.type.ZoneOffsets.DAY_SECONDS;
import static subak.extract.type.ZoneOffsets.MICROS;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.engine.OutVector;
import subak.extract.read.Cells;

/** Reads dates and timestamps. */
final class TimeReader implements ValueReader {
    private static final long FIRST_SECOND = LocalDate.of(1, 1, 1).toEpochDay() * DAY_SECONDS;
    private static final long LAST_SECOND = LocalDate.of(10_000, 1, 2).toEpochDay() * DAY_SECONDS;
    private static final Pattern EPOCH = Pattern.compile("[-+]?\\d{1,18}(\\.\\d{1,18})?([eE]\\+?\\d{1,2})?");

    private static final int OTHERS_PER_LESSON = 64;

    private final boolean dates;
    private final boolean round;
    private final List<String> formats;
    private final ZoneOffsets zone;
    private final Evidence evidence;
    private final TimeText text = new TimeText();
    private final TimeSpelling spelling;
    private int lastDate = -1;
    private long lastEpochDay;
    private long value;
    private final KnownDates known = new KnownDates();

    TimeReader(Column column, ZoneId zone, Evidence.Style style, Evidence evidence) {
        dates = column.type().equals(DataType.DATE);
        round = column.round();
        formats = column.formats().stream().map(Strptime::expanded).toList();
        this.zone = new ZoneOffsets(zone);
        this.evidence = evidence;
        spelling = new TimeSpelling(text, style.monthFirst());
    }

    /** The last value read: days or microseconds since 1970. */
    long value() {
        return value;
    }

    @Override
    public boolean read(Cells row, int position, OutVector out, int index) {
        boolean found = (formats.isEmpty() || row.kind(position) == Cells.Kind.TIME)
                ? spelled(row, position)
                : stated(row, position);
        out.setBits(index, value);
        return found;
    }

    @Override
    public int readUsual(Bulk bulk, OutVector out, int first) {
        if (dates || !formats.isEmpty()) {
            return -1;
        }
        int others = known.read(bulk.values, bulk.words, bulk.others);
        out.setNumbers(first, bulk.words, bulk.values.count());
        for (int other = 0; other < others; other += OTHERS_PER_LESSON) {
            known.learn(bulk.values, bulk.others[other], this::isoMicros);
        }
        return others;
    }

    private OptionalLong isoMicros(String time) {
        text.start(time.toCharArray(), 0, time.length());
        return spelling.readIso() && fromParts() ? OptionalLong.of(value) : OptionalLong.empty();
    }

    private boolean spelled(Cells row, int position) {
        text.start(row, position);
        boolean found = spelling.read() && fromParts();
        Evidence.Sign sign = spelling.sign();
        if (sign != null && (found || sign == Evidence.Sign.SHORT_YEAR)) {
            evidence.note(sign, row, position);
        }
        return found;
    }

    private boolean stated(Cells row, int position) {
        for (String format : formats) {
            text.start(row, position);
            boolean found = switch (format) {
                case "epoch_s" -> fromEpoch(row.text(position), 0);
                case "epoch_ms" -> fromEpoch(row.text(position), 3);
                default -> Strptime.read(format, text) && fromParts();
            };
            if (found) {
                return true;
            }
        }
        return false;
    }

    private boolean fromEpoch(String number, int places) {
        if (!EPOCH.matcher(number).matches()) {
            return false;
        }
        BigDecimal seconds = new BigDecimal(number).movePointLeft(places);
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return whole.precision() < 13
                && fromInstant(
                        whole.longValue(),
                        seconds.subtract(whole)
                                .movePointRight(9)
                                .setScale(0, RoundingMode.UP)
                                .intValue());
    }

    private boolean fromParts() {
        int seconds = text.hour * 3600 + text.minute * 60 + text.second;
        if (text.year < 1
                || text.month < 1
                || text.month > 12
                || text.day < 1
                || text.day > Month.of(text.month).length(Year.isLeap(text.year))
                || text.hour < 0
                || text.minute < 0
                || text.minute > 59
                || text.second < 0
                || text.second > 59
                || seconds + Integer.signum(text.nano) > DAY_SECONDS + (text.hour < 24 ? 1 : 0)) {
            return false;
        }
        int date = (text.year * 100 + text.month) * 100 + text.day;
        if (date != lastDate) {
            lastDate = date;
            lastEpochDay = LocalDate.of(text.year, text.month, text.day).toEpochDay();
        }
        if (dates && seconds == 0 && text.nano == 0) {
            value = lastEpochDay;
            return true;
        }
        long local = lastEpochDay * DAY_SECONDS + seconds;
        if (text.offset != TimeText.NO_OFFSET) {
            return fromInstant(local - text.offset, text.nano);
        }
        return fromInstant((text.region == null ? zone : new ZoneOffsets(text.region)).instantSecond(local), text.nano);
    }

    /** Rounding a time cuts it, so that it never moves into the next day. */
    private boolean fromInstant(long second, int nano) {
        if (second < FIRST_SECOND || second > LAST_SECOND) {
            return false;
        }
        if (dates) {
            long local = zone.localSecond(second);
            value = Math.floorDiv(local, DAY_SECONDS);
            return round || (nano == 0 && local % DAY_SECONDS == 0);
        }
        value = second * MICROS + nano / 1000;
        return round || nano % 1000 == 0;
    }
}
