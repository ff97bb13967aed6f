package subak.engine;

/** Some rows of one column, numbered from zero. A null row holds anything. */
public interface ColumnValues {
    boolean isNull(int row);

    /**
     * A value as DuckDB stores it: an integer, a decimal without its point, 0 or 1, days or microseconds since 1970, or a
     * double's bits. Of a decimal wider than 18 digits, it is the low half.
     */
    long bits(int row);

    /** The high half of an exact number taken as 128 bits. */
    long highBits(int row);

    byte[] utf8(int row);

    /**
     * For how many rows, up to {@code count}, this from {@code row} and the other from its own are equal bit for bit. The
     * other must be of the same class and type.
     */
    int equalRows(int row, ColumnValues other, int otherRow, int count);
}
