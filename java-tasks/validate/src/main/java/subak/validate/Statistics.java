package subak.validate;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;
import subak.core.lake.ParquetColumn;
import subak.core.lake.ParquetFooter;
import subak.core.project.Check;

/** What a candidate's footers prove without a scan. They can only clear a check; a failure is always counted from the rows. */
final class Statistics {
    /** Each column in each shard. */
    private final Map<String, List<ParquetColumn>> columns = new LinkedHashMap<>();

    Statistics(List<ParquetFooter> footers) {
        footers.stream()
                .flatMap(footer -> ParquetColumn.of(footer).stream())
                .forEach(column -> columns.computeIfAbsent(column.name(), name -> new ArrayList<>())
                        .add(column));
    }

    /** DuckDB leaves out both bounds of a row group that holds a NaN, and a bound that is infinite. */
    List<ParquetColumn> perhapsNotFinite() {
        return columns.values().stream()
                .filter(shards -> !shards.stream()
                        .flatMap(ParquetColumn::leaves)
                        .filter(NotFinite::isFloating)
                        .allMatch(leaf -> boundsHold(leaf, bound -> true)))
                .map(shards -> shards.get(0))
                .toList();
    }

    boolean prove(Check check, String type) {
        List<ParquetColumn> shards = columns.get(check.column());
        if (shards == null || !shards.get(0).children().isEmpty()) {
            return false;
        }
        return switch (check.kind()) {
            case NOT_NULL ->
                shards.stream().flatMap(shard -> shard.chunks().stream()).allMatch(chunk -> nulls(chunk) == 0);
            case MIN, MAX, BETWEEN ->
                type.matches("INTEGER|BIGINT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)")
                        && inRange(check, shards, type.equals("DOUBLE"));
            default -> false;
        };
    }

    private static boolean inRange(Check check, List<ParquetColumn> shards, boolean floating) {
        List<BigDecimal> limits;
        try {
            limits = check.arguments().stream()
                    .map(BigDecimal::new)
                    .map(limit -> floating ? new BigDecimal(limit.doubleValue()) : limit)
                    .toList();
        } catch (NumberFormatException onlyDuckDbReadsIt) {
            return false;
        }
        Predicate<BigDecimal> holds = bound -> (check.kind() == Check.Kind.MAX || bound.compareTo(limits.get(0)) >= 0)
                && (check.kind() == Check.Kind.MIN || bound.compareTo(limits.get(limits.size() - 1)) <= 0);
        return shards.stream().allMatch(shard -> boundsHold(shard, holds));
    }

    /** Whether every row group has only nulls, or two finite bounds that pass. */
    private static boolean boundsHold(ParquetColumn leaf, Predicate<BigDecimal> test) {
        return leaf.chunks().stream()
                .allMatch(chunk -> nulls(chunk) == chunk.getNum_values()
                        || (chunk.isSetStatistics()
                                && chunk.getStatistics().getNan_count() == 0
                                && number(leaf, chunk.getStatistics().getMin_value())
                                        .filter(test)
                                        .isPresent()
                                && number(leaf, chunk.getStatistics().getMax_value())
                                        .filter(test)
                                        .isPresent()));
    }

    /** Negative if it is not recorded. */
    private static long nulls(ColumnMetaData chunk) {
        return chunk.isSetStatistics() && chunk.getStatistics().isSetNull_count()
                ? chunk.getStatistics().getNull_count()
                : -1;
    }

    private static Optional<BigDecimal> number(ParquetColumn leaf, byte @Nullable [] bound) {
        if (bound == null) {
            return Optional.empty();
        }
        ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
        int scale = leaf.element().getScale();
        return switch (leaf.element().getType()) {
            case INT32 -> Optional.of(BigDecimal.valueOf(bytes.getInt(), scale));
            case INT64 -> Optional.of(BigDecimal.valueOf(bytes.getLong(), scale));
            case FIXED_LEN_BYTE_ARRAY -> Optional.of(new BigDecimal(new BigInteger(bound), scale));
            case FLOAT -> finite(bytes.getFloat());
            case DOUBLE -> finite(bytes.getDouble());
            default -> Optional.empty();
        };
    }

    private static Optional<BigDecimal> finite(double value) {
        return Double.isFinite(value) ? Optional.of(new BigDecimal(value)) : Optional.empty();
    }
}
