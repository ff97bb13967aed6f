package subak.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import subak.core.Words;
import subak.core.project.DataType;
import subak.engine.ColumnValues;
import subak.engine.InVector;

/** A place in a stream of rows that are sorted by their first columns, the entity. It works a column at a time. */
final class EntityCursor {
    private static final int LONGEST_SHOWN = 60;

    /** Comparing a few rows at a time keeps a long stretch from being scanned again after each new entity. */
    static final int STRIDE = 2048;

    private final Batches batches;
    private final List<DataType> types;
    private final int entityColumns;
    private final ColumnValues[] vectors;
    private int row;
    private int rows;

    EntityCursor(Batches batches, List<DataType> types, int entityColumns) {
        this.batches = batches;
        this.types = types;
        this.entityColumns = entityColumns;
        this.vectors = new ColumnValues[types.size()];
    }

    boolean hasRow() {
        while (row == rows) {
            row = 0;
            rows = batches.next(vectors);
        }
        return rows >= 0;
    }

    void skip(int count) {
        row += count;
    }

    /** For how many rows from here, within their batches, the two hold the same entities. */
    int sharedEntities(EntityCursor other) {
        int shared = Math.min(STRIDE, Math.min(rows - row, other.rows - other.row));
        for (int column = 0; column < entityColumns; column++) {
            shared = vectors[column].equalRows(row, other.vectors[column], other.row, shared);
        }
        return shared;
    }

    /** Marks which of the next rows differ in any feature. */
    void markDifferences(EntityCursor other, int count, boolean[] differs) {
        for (int column = entityColumns; column < vectors.length; column++) {
            for (int offset = 0; offset < count; offset++) {
                offset += vectors[column].equalRows(
                        row + offset, other.vectors[column], other.row + offset, count - offset);
                if (offset < count) {
                    differs[offset] = true;
                }
            }
        }
    }

    /** Whether this entity sorts before the other's, as DuckDB sorts them. */
    boolean isBefore(EntityCursor other) {
        int order = 0;
        for (int column = 0; column < entityColumns && order == 0; column++) {
            ColumnValues mine = vectors[column];
            ColumnValues theirs = other.vectors[column];
            if (mine.isNull(row) || theirs.isNull(other.row)) {
                order = Boolean.compare(mine.isNull(row), theirs.isNull(other.row));
                continue;
            }
            order = switch (types.get(column).kind()) {
                case STRING -> Arrays.compareUnsigned(mine.utf8(row), theirs.utf8(other.row));
                case DOUBLE ->
                    Double.compare(
                            Double.longBitsToDouble(mine.bits(row)), Double.longBitsToDouble(theirs.bits(other.row)));
                default ->
                    mine.highBits(row) == theirs.highBits(other.row)
                            ? Long.compareUnsigned(mine.bits(row), theirs.bits(other.row))
                            : Long.compare(mine.highBits(row), theirs.highBits(other.row));
            };
        }
        return order < 0;
    }

    /** For people to read. */
    String entity(int offset) {
        String text = IntStream.range(0, entityColumns)
                .mapToObj(column -> text(vectors[column], types.get(column), row + offset))
                .collect(joining("/"));
        return Words.visible(text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text);
    }

    private static String text(ColumnValues vector, DataType type, int row) {
        if (vector.isNull(row)) {
            return "null";
        }
        long bits = vector.bits(row);
        return switch (type.kind()) {
            case STRING -> new String(vector.utf8(row), UTF_8);
            case BOOLEAN -> String.valueOf(bits != 0);
            case DOUBLE -> String.valueOf(Double.longBitsToDouble(bits));
            case DATE -> LocalDate.ofEpochDay(bits).toString();
            case TIMESTAMP -> Instant.EPOCH.plus(bits, ChronoUnit.MICROS).toString();
            case INT, BIGINT, DECIMAL ->
                new BigDecimal(InVector.wholeNumber(bits, vector.highBits(row)), type.scale()).toPlainString();
        };
    }
}
