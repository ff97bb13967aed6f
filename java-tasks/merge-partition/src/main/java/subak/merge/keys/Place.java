package subak.merge.keys;

import java.time.LocalDate;

/** Where rows lie: a delivery's rows of one day, or its removals, which have no day here. */
public record Place(int delivery, int epochDay) {
    /** DuckDB's date {@code -infinity}. */
    static final int REMOVALS = -Integer.MAX_VALUE;

    static Place of(long packed) {
        return new Place((int) (packed >> Integer.SIZE), (int) packed);
    }

    long packed() {
        return packed(delivery, epochDay);
    }

    static long packed(int delivery, int epochDay) {
        return ((long) delivery << Integer.SIZE) | Integer.toUnsignedLong(epochDay);
    }

    public boolean removes() {
        return epochDay == REMOVALS;
    }

    public LocalDate day() {
        return LocalDate.ofEpochDay(epochDay);
    }
}
