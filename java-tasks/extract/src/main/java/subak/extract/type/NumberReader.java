package subak.extract.type;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.type.Evidence.Sign;

/** Reads integers, decimals and doubles, and rounds nothing unless the column says so. */
final class NumberReader implements ValueReader {
    private static final int LONG_DIGITS = 18;
    private static final int EXACT_DOUBLE_DIGITS = 15;
    private static final long[] TENS =
            LongStream.iterate(1, ten -> ten * 10).limit(LONG_DIGITS + 1).toArray();

    private final DataType type;
    private final boolean round;
    private final char statedMark;
    private final char assumedMark;
    private final Evidence evidence;
    private final NumberSpelling spelling = new NumberSpelling();

    /** The most digits that a value has, with those after the point, for the quick path to take it. */
    private final int quickDigits;

    NumberReader(Column column, @Nullable String decimal, Evidence.Style style, Evidence evidence) {
        type = column.type();
        round = column.round();
        statedMark = decimal == null ? 0 : decimal.charAt(0);
        assumedMark = decimal != null ? statedMark : style.decimalComma() ? ',' : '.';
        this.evidence = evidence;
        quickDigits = switch (type.kind()) {
            case INT -> 9;
            case DECIMAL -> Math.min(type.precision(), LONG_DIGITS);
            default -> LONG_DIGITS;
        };
    }

    /** How a string column takes a number that the format held as a number. */
    static String spelled(String number) {
        try {
            BigDecimal value = new BigDecimal(number);
            if (value.scale() == 0) {
                return number;
            }
            BigDecimal shortest = value.stripTrailingZeros();
            return Math.abs(value.scale()) > 400 ? number : (shortest.scale() <= 0 ? shortest : value).toPlainString();
        } catch (NumberFormatException notFinite) {
            return number;
        }
    }

    @Override
    public boolean read(Cells row, int position, OutVector out, int index) {
        return readPlain(row, position, out, index) || readSpelled(row, position, out, index);
    }

    /** Takes digits with a sign and a decimal mark, which nearly all values are, without making an object. */
    private boolean readPlain(Cells row, int position, OutVector out, int index) {
        char[] text = row.characters();
        int start = row.start(position);
        int end = row.end(position);
        boolean machine = row.kind(position) == Cells.Kind.NUMBER;
        char mark = machine ? '.' : assumedMark;
        int first = text[start] == '-' ? start + 1 : start;
        int markAt = -1;
        long digits = 0;
        for (int i = first; i < end; i++) {
            char c = text[i];
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == mark && markAt < 0 && i > first && i < end - 1) {
                markAt = i;
            } else {
                return false;
            }
        }
        int whole = (markAt < 0 ? end : markAt) - first;
        int scale = markAt < 0 ? 0 : end - markAt - 1;
        if (whole == 0) {
            return false;
        }
        if (markAt >= 0 && !machine && statedMark == 0) {
            noteLoneMark(mark, scale == 3 && whole <= 3 && text[first] != '0', digits % 100 == 0, row, position);
        }
        long signed = first > start ? -digits : digits;
        if (type.kind() == DataType.Kind.DOUBLE) {
            if (whole + scale <= EXACT_DOUBLE_DIGITS) {
                out.setDouble(index, signed / (double) TENS[scale]);
                return true;
            }
            return mark == '.' && setDouble(NumberInput.parseDouble(text, start, end - start, true), out, index);
        }
        if (whole + scale > LONG_DIGITS || whole + type.scale() > quickDigits) {
            return false;
        }
        if (scale <= type.scale()) {
            out.setBits(index, signed * TENS[type.scale() - scale]);
            return true;
        }
        out.setBits(index, signed / TENS[scale - type.scale()]);
        return digits % TENS[scale - type.scale()] == 0;
    }

    private boolean readSpelled(Cells row, int position, OutVector out, int index) {
        boolean machine = row.kind(position) == Cells.Kind.NUMBER;
        if (!spelling.take(row.text(position))) {
            return false;
        }
        String withPoint = statedMark == ',' && !machine ? null : spelling.plain('.');
        String withComma = statedMark == '.' || machine ? null : spelling.plain(',');
        String plain = withComma == null || (withPoint != null && assumedMark == '.') ? withPoint : withComma;
        if (plain == null) {
            return false;
        }
        if (!machine && statedMark == 0 && !Objects.equals(withPoint, withComma)) {
            if (withPoint == null || withComma == null) {
                evidence.note(withPoint == null ? Sign.DECIMAL_COMMA : Sign.DECIMAL_POINT, row, position);
            } else {
                noteLoneMark(withPoint.contains(".") ? '.' : ',', true, withPoint.endsWith("00"), row, position);
            }
        }
        if (!spelling.currency().isEmpty()) {
            evidence.noteCurrency(spelling.currency(), row, position);
        }
        return type.kind() == DataType.Kind.DOUBLE
                ? setDouble(NumberInput.parseDouble(plain, true), out, index)
                : setExact(new BigDecimal(plain), out, index);
    }

    private void noteLoneMark(char mark, boolean couldBeThousands, boolean endsInZeros, Cells row, int position) {
        if (!couldBeThousands) {
            evidence.note(mark == '.' ? Sign.DECIMAL_POINT : Sign.DECIMAL_COMMA, row, position);
            return;
        }
        evidence.note(mark == '.' ? Sign.OPEN_DOT : Sign.OPEN_COMMA, row, position);
        if (mark == '.' && !endsInZeros) {
            evidence.note(Sign.OPEN_DOT_NOT_ROUND, row, position);
        }
    }

    private static boolean setDouble(double value, OutVector out, int index) {
        // Adding zero turns a negative zero into the plain one.
        out.setDouble(index, value + 0.0);
        return Double.isFinite(value);
    }

    private boolean setExact(BigDecimal value, OutVector out, int index) {
        BigDecimal fitted = value.setScale(type.scale(), RoundingMode.HALF_UP);
        BigInteger unscaled = fitted.unscaledValue();
        boolean fits = switch (type.kind()) {
            case INT -> unscaled.bitLength() < Integer.SIZE;
            case BIGINT -> unscaled.bitLength() < Long.SIZE;
            default -> fitted.precision() <= type.precision();
        };
        if (type.precision() > LONG_DIGITS) {
            out.setBits(
                    index, unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValue());
        } else {
            out.setBits(index, unscaled.longValue());
        }
        return fits && (round || fitted.compareTo(value) == 0);
    }
}
