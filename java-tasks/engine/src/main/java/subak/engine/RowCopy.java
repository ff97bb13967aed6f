package subak.engine;

import java.util.List;
import java.util.function.IntBinaryOperator;
import subak.core.project.Field;

/**
 * Some {@link HeldRows}, numbered from zero, to be fed back to DuckDB in any order. A long text is never copied: it stays
 * in the chunk that it came in, so whatever reads the feed must end before those rows are released.
 */
public final class RowCopy {
    private final List<Field> fields;
    private final List<ColumnCopy> columns;
    private final long[] spare = new long[2 * Feed.CHUNK];
    private int size;

    RowCopy(List<Field> fields) {
        this.fields = fields;
        columns = fields.stream().map(field -> new ColumnCopy(field.type())).toList();
    }

    void clear(int rows) {
        size = rows;
        columns.forEach(column -> column.clear(rows));
    }

    void take(InVector[] vectors, int[] places, int first, int end) {
        for (int column = 0; column < vectors.length; column++) {
            columns.get(column).take(vectors[column], places, first, end, spare);
        }
    }

    public int size() {
        return size;
    }

    /** The rows by a column of times or whole numbers, which has no nulls. */
    public RowOrder by(int column) {
        return new RowOrder(columns.get(column).unsigned(size));
    }

    /** Compares rows as SQL orders a column that has no nulls. */
    public IntBinaryOperator order(int column) {
        return columns.get(column).order();
    }

    /** These rows in this order, with their first few columns. */
    public Feed feed(int[] rows, int width) {
        return new Feed() {
            private int given;

            @Override
            public List<Field> fields() {
                return fields.subList(0, width);
            }

            @Override
            public int fill(List<OutVector> out) {
                int count = Math.min(CHUNK, rows.length - given);
                for (int column = 0; column < width; column++) {
                    columns.get(column).give(rows, given, count, spare, out.get(column));
                }
                given += count;
                return count;
            }
        };
    }
}
