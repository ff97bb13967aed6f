package subak.extract.type;

import java.util.stream.LongStream;
import subak.core.project.DataType;

/** Takes digits with a sign and a decimal mark, which nearly all numbers are, without making an object. */
final class PlainNumber {
    static final int LONG_DIGITS = 18;

    private static final int EXACT_DOUBLE_DIGITS = 15;
    private static final long[] TENS =
            LongStream.iterate(1, ten -> ten * 10).limit(LONG_DIGITS + 1).toArray();

    private final boolean floating;
    private final int typeScale;

    /** The most digits before the mark that are sure to fit the type. */
    private final int mostWhole;

    private long digits;
    private int whole;
    private int scale;
    private long bits;

    PlainNumber(DataType type) {
        floating = type.kind() == DataType.Kind.DOUBLE;
        typeScale = type.scale();
        mostWhole = switch (type.kind()) {
            case INT -> 9;
            case DECIMAL -> Math.min(type.precision(), LONG_DIGITS) - typeScale;
            default -> LONG_DIGITS;
        };
    }

    /** Says whether the text is such a number. */
    boolean take(char[] text, int start, int end, char mark) {
        int first = start < end && text[start] == '-' ? start + 1 : start;
        int markAt = -1;
        long unsigned = 0;
        for (int i = first; i < end; i++) {
            char c = text[i];
            if (c >= '0' && c <= '9') {
                unsigned = unsigned * 10 + (c - '0');
            } else if (c == mark && markAt < 0 && i < end - 1) {
                markAt = i;
            } else {
                return false;
            }
        }
        digits = first > start ? -unsigned : unsigned;
        whole = (markAt < 0 ? end : markAt) - first;
        scale = markAt < 0 ? 0 : end - markAt - 1;
        return whole > 0;
    }

    /** The digits before the mark. */
    int whole() {
        return whole;
    }

    /** The digits after it. */
    int scale() {
        return scale;
    }

    boolean endsInZeros() {
        return digits % 100 == 0;
    }

    /** Whether it is sure to have exactly these {@link #bits} in the type. */
    boolean fits() {
        if (floating) {
            if (whole + scale > EXACT_DOUBLE_DIGITS) {
                return false;
            }
            bits = Double.doubleToRawLongBits(digits / (double) TENS[scale]);
            return true;
        }
        if (whole + scale > LONG_DIGITS || whole > mostWhole) {
            return false;
        }
        if (scale <= typeScale) {
            bits = digits * TENS[typeScale - scale];
            return true;
        }
        bits = digits / TENS[scale - typeScale];
        return digits % TENS[scale - typeScale] == 0;
    }

    long bits() {
        return bits;
    }
}
