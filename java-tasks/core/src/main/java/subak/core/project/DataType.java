package subak.core.project;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import subak.core.Words;

/** The type of a column. Precision and scale are zero for all but decimals. */
public record DataType(Kind kind, int precision, int scale) {
    public static final int WIDEST_DECIMAL = 38;
    public static final DataType STRING = new DataType(Kind.STRING, 0, 0);
    public static final DataType BOOLEAN = new DataType(Kind.BOOLEAN, 0, 0);
    public static final DataType INT = new DataType(Kind.INT, 0, 0);
    public static final DataType BIGINT = new DataType(Kind.BIGINT, 0, 0);
    public static final DataType DOUBLE = new DataType(Kind.DOUBLE, 0, 0);
    public static final DataType DATE = new DataType(Kind.DATE, 0, 0);
    public static final DataType TIMESTAMP = new DataType(Kind.TIMESTAMP, 0, 0);

    private static final List<DataType> PLAIN = List.of(STRING, BOOLEAN, INT, BIGINT, DOUBLE, DATE, TIMESTAMP);
    private static final Pattern DECIMAL = Pattern.compile("decimal\\s*\\(\\s*(\\d{1,4})\\s*,\\s*(\\d{1,4})\\s*\\)");

    public enum Kind {
        STRING,
        BOOLEAN,
        INT,
        BIGINT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIMESTAMP
    }

    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > WIDEST_DECIMAL || scale > precision) {
            throw new IllegalArgumentException("a decimal has 1 to 38 digits, and no more than that after the point");
        }
        return new DataType(Kind.DECIMAL, precision, scale);
    }

    /** Reads a type as the project file spells it. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static DataType parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        for (DataType type : PLAIN) {
            if (type.toString().equals(name)) {
                return type;
            }
        }
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (name.startsWith("decimal")) {
            throw new IllegalArgumentException(
                    "write a decimal with its digits and, inside braces, in quotes: \"decimal(18,2)\"");
        }
        List<String> names = Stream.concat(PLAIN.stream().map(DataType::toString), Stream.of("decimal(p,s)"))
                .toList();
        throw new IllegalArgumentException(Words.unknown("type", text, names));
    }

    /** The type that DuckDB spells this way, if it is one of Subak's. */
    public static Optional<DataType> ofSql(String sql) {
        return DECIMAL.matcher(sql.toLowerCase(Locale.ROOT)).matches()
                ? Optional.of(parse(sql))
                : PLAIN.stream().filter(type -> type.sql().equals(sql)).findFirst();
    }

    /** The type as DuckDB spells it. */
    public String sql() {
        return switch (kind) {
            case STRING -> "VARCHAR";
            case INT -> "INTEGER";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
            default -> toString().toUpperCase(Locale.ROOT);
        };
    }

    public boolean isNumber() {
        return kind == Kind.INT || kind == Kind.BIGINT || kind == Kind.DOUBLE || kind == Kind.DECIMAL;
    }

    public boolean isTime() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    @JsonValue
    @Override
    public String toString() {
        return kind == Kind.DECIMAL
                ? "decimal(" + precision + "," + scale + ")"
                : kind.name().toLowerCase(Locale.ROOT);
    }
}
