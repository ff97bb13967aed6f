package subak.core.project;

/** What a feature can compute: what it takes, the type that it gives, and whether no values give zero or null. */
public enum Aggregation {
    COUNT(Operand.OPTIONAL, Result.COUNT),
    COUNT_DISTINCT(Operand.ANY, Result.COUNT),
    ACTIVE_DAYS(Operand.OPTIONAL, Result.COUNT),
    SUM(Operand.NUMBER, Result.TOTAL),
    AVG(Operand.NUMBER, Result.DOUBLE),
    STDDEV(Operand.NUMBER, Result.DOUBLE),
    VARIANCE(Operand.NUMBER, Result.DOUBLE),
    SKEWNESS(Operand.NUMBER, Result.DOUBLE),
    KURTOSIS(Operand.NUMBER, Result.DOUBLE),
    MIN(Operand.ANY, Result.SAME),
    MAX(Operand.ANY, Result.SAME),
    MODE(Operand.ANY, Result.SAME),
    FIRST(Operand.ANY, Result.SAME),
    LAST(Operand.ANY, Result.SAME),
    DAYS_SINCE_FIRST(Operand.OPTIONAL, Result.DAYS),
    DAYS_SINCE_LAST(Operand.OPTIONAL, Result.DAYS),
    MEDIAN(Operand.NUMBER, Result.DOUBLE),
    PERCENTILE(Operand.NUMBER, Result.DOUBLE),
    FIRST_K(Operand.ANY, Result.LIST),
    LAST_K(Operand.ANY, Result.LIST),
    TOP_K(Operand.ANY, Result.LIST),
    BOTTOM_K(Operand.ANY, Result.LIST),
    HISTOGRAM(Operand.ANY, Result.MAP);

    /** What {@code of} may be. An optional one only picks the events where it is not null. */
    public enum Operand {
        OPTIONAL,
        ANY,
        NUMBER
    }

    enum Result {
        COUNT,
        TOTAL,
        DAYS,
        DOUBLE,
        SAME,
        LIST,
        MAP
    }

    private final Operand operand;
    final Result result;

    Aggregation(Operand operand, Result result) {
        this.operand = operand;
        this.result = result;
    }

    public Operand operand() {
        return operand;
    }

    public boolean isZeroWhenEmpty() {
        return result == Result.COUNT || result == Result.TOTAL;
    }

    /** The DuckDB type of the result. */
    public String resultType(DataType input) {
        return switch (result) {
            case COUNT, DAYS -> "BIGINT";
            case TOTAL -> totalType(input).sql();
            case DOUBLE -> "DOUBLE";
            case SAME -> input.sql();
            case LIST -> input.sql() + "[]";
            case MAP -> "MAP(" + input.sql() + ", BIGINT)";
        };
    }

    /** The type of a sum of these values. */
    public static DataType totalType(DataType input) {
        return switch (input.kind()) {
            case DECIMAL -> DataType.decimal(DataType.WIDEST_DECIMAL, input.scale());
            case DOUBLE -> DataType.DOUBLE;
            default -> DataType.BIGINT;
        };
    }
}
