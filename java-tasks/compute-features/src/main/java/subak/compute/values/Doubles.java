package subak.compute.values;

/** Doubles as longs that compare as DuckDB compares the doubles: the two zeros are one, and NaN is above all. */
public final class Doubles {
    private Doubles() {}

    static long code(long bits) {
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
