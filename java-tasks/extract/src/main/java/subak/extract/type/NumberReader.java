package subak.extract.type;

import static subak.extract.type.PlainNumber.LONG_DIGITS;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.engine.AsciiSpans;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.type.Evidence.Sign;
import tools.jackson.core.io.NumberInput;

/** Reads integers, decimals and doubles, and rounds nothing unless the column says so. */
final class NumberReader implements ValueReader {
    /** A decimal of up to so many digits takes two bytes. */
    private static final int SHORT_DIGITS = 4;

    private final DataType type;
    private final boolean round;
    private final char statedMark;
    private final char assumedMark;
    private final Evidence evidence;
    private final NumberSpelling spelling = new NumberSpelling();
    private final PlainNumber plain;

    NumberReader(Column column, @Nullable String decimal, Evidence.Style style, Evidence evidence) {
        type = column.type();
        round = column.round();
        statedMark = decimal == null ? 0 : decimal.charAt(0);
        assumedMark = decimal != null ? statedMark : style.decimalComma() ? ',' : '.';
        this.evidence = evidence;
        plain = new PlainNumber(type);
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

    /** Once the mark is settled, a plain value can show nothing new about it. */
    @Override
    public int readUsual(Bulk bulk, OutVector out, int first) {
        if (type.kind() == DataType.Kind.DECIMAL
                && (type.precision() <= SHORT_DIGITS || type.precision() > LONG_DIGITS)) {
            return -1;
        }
        boolean settled = statedMark != 0 || evidence.has(assumedMark == '.' ? Sign.DECIMAL_POINT : Sign.DECIMAL_COMMA);
        int others = readUsual(bulk.text, bulk.values, settled, bulk.words, bulk.others);
        out.setNumbers(first, bulk.words, bulk.values.count());
        return others;
    }

    private int readUsual(char[] text, AsciiSpans values, boolean settled, long[] bits, int[] others) {
        int left = 0;
        for (int row = 0; row < values.count(); row++) {
            if (!(plain.take(text, values.starts[row], values.ends[row], assumedMark)
                    && (settled || plain.scale() == 0)
                    && plain.fits())) {
                others[left++] = row;
            }
            bits[row] = plain.bits();
        }
        return left;
    }

    private boolean readPlain(Cells row, int position, OutVector out, int index) {
        char[] text = row.characters();
        int start = row.start(position);
        int end = row.end(position);
        boolean machine = row.kind(position) == Cells.Kind.NUMBER;
        char mark = machine ? '.' : assumedMark;
        if (!plain.take(text, start, end, mark)) {
            return false;
        }
        if (plain.scale() > 0 && !machine && statedMark == 0) {
            noteLoneMark(
                    mark,
                    plain.scale() == 3 && plain.whole() <= 3 && text[end - 4 - plain.whole()] != '0',
                    plain.endsInZeros(),
                    row,
                    position);
        }
        if (plain.fits()) {
            out.setBits(index, plain.bits());
            return true;
        }
        return type.kind() == DataType.Kind.DOUBLE
                && mark == '.'
                && setDouble(NumberInput.parseDouble(text, start, end - start, true), out, index);
    }

    private boolean readSpelled(Cells row, int position, OutVector out, int index) {
        boolean machine = row.kind(position) == Cells.Kind.NUMBER;
        if (!spelling.take(row.text(position))) {
            return false;
        }
        String withPoint = statedMark == ',' && !machine ? null : spelling.plain('.');
        String withComma = statedMark == '.' || machine ? null : spelling.plain(',');
        String written = withComma == null || (withPoint != null && assumedMark == '.') ? withPoint : withComma;
        if (written == null) {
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
                ? setDouble(NumberInput.parseDouble(written, true), out, index)
                : setExact(new BigDecimal(written), out, index);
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
