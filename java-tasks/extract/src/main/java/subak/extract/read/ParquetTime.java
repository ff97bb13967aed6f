package subak.extract.read;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * SQL for a timestamp field of a Parquet file.
 *
 * @param instant whether it is a moment, and not a reading of some local clock
 * @param micros microseconds since 1970, on that clock or in UTC
 * @param exact whether those say it all: the value is finite, and has no nanoseconds
 * @param text all of it in ISO 8601
 */
public record ParquetTime(String value, String type, boolean instant, String micros, String exact, String text) {
    /** How DuckDB gives INT96 when it is to lose nothing. Spark and Hive write instants that way. */
    static final String INT96 = "STRUCT(date DATE, \"time\" TIME_NS)";

    /** Null for a field of any other type. */
    static @Nullable ParquetTime of(String value, String type) {
        String nanos = "epoch_ns(" + value + ")";
        String micros = "epoch_us(" + value + ")";
        String finite = "isfinite(" + value + ")";
        String spelled = value + "::VARCHAR";
        return switch (type) {
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" ->
                new ParquetTime(value, type, false, micros, finite, spelled);
            case "TIMESTAMP_NS" ->
                new ParquetTime(
                        value, type, false, nanos + " // 1000", finite + " AND " + nanos + " % 1000 = 0", spelled);
            case "TIMESTAMPTZ_NS" ->
                new ParquetTime(
                        value,
                        type,
                        true,
                        nanos + " // 1000",
                        nanos + " % 1000 = 0",
                        "make_timestamp_ns(" + nanos + ") || 'Z'");
            case "TIMESTAMP WITH TIME ZONE" ->
                new ParquetTime(
                        value,
                        type,
                        true,
                        micros,
                        finite,
                        "CASE WHEN " + finite + " THEN make_timestamp(" + micros + ") || 'Z' ELSE " + spelled + " END");
            case INT96 -> {
                String date = value + "['date']";
                String clock = "epoch_ns(" + value + "['time'])";
                yield new ParquetTime(
                        value,
                        type,
                        true,
                        "epoch_us(" + date + ") + " + clock + " // 1000",
                        clock + " % 1000 = 0",
                        date + " || ' ' || " + value + "['time'] || 'Z'");
            }
            default -> null;
        };
    }

    /** A query for its lowest and highest {@link #micros}, which DuckDB answers from the file's statistics if it has any. */
    public String extremes(String from) {
        return "SELECT %s, %s FROM (SELECT min(%3$s) AS low, max(%3$s) AS high FROM %4$s)"
                .formatted(
                        requireNonNull(of("low", type)).micros, requireNonNull(of("high", type)).micros, value, from);
    }
}
