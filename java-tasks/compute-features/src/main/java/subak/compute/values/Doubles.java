package subak.compute.values;

import subak.core.project.DataType;
import subak.engine.InVector;

/** Doubles as longs that compare as DuckDB compares the doubles: the two zeros are one, and NaN is above all. */
public final class Doubles {
    private Doubles() {}

    /** Gives the bits of some rows, or their codes if they are doubles. */
    static void read(InVector in, DataType type, int[] rows, int count, long[] codes) {
        in.bits(rows, count, codes);
        if (type.kind() == DataType.Kind.DOUBLE) {
            for (int i = 0; i < count; i++) {
                codes[i] = code(codes[i]);
            }
        }
    }

    private static long code(long bits) {
        return bits(Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0));
    }

    /** Flipping all but the sign of a negative number is its own inverse. */
    static long bits(long code) {
        return code ^ (code >> 63 >>> 1);
    }

    public static double value(long code) {
        return Double.longBitsToDouble(bits(code));
    }
}
