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
        size = 0;
        columns.forEach(column -> column.clear(rows));
    }

    /** Adds the rows of some runs of one chunk, and counts them. */
    int take(InVector[] vectors, RowRuns runs, int first, int end) {
        int had = size;
        for (int column = 0; column < vectors.length; column++) {
            size = columns.get(column).take(vectors[column], runs, first, end, had);
        }
        return size - had;
    }

    public int size() {
        return size;
    }

    /** The rows by a column of times or whole numbers, which has no nulls. */
    public RowOrder by(int column) {
        return new RowOrder(columns.get(column).unsigned(size));
    }

    /** A value of such a column. */
    public long number(int column, int row) {
        return columns.get(column).word(row);
    }

    /** Whether a reader could not tell two rows apart by some columns. */
    public boolean same(int[] by, int left, int right) {
        for (int column : by) {
            if (!columns.get(column).same(left, right)) {
                return false;
            }
        }
        return true;
    }

    /** Compares rows as SQL orders some columns that have no nulls. */
    public IntBinaryOperator order(List<Integer> by) {
        return by.stream()
                .map(column -> columns.get(column).order())
                .reduce((first, second) -> (left, right) -> {
                    int found = first.applyAsInt(left, right);
                    return found != 0 ? found : second.applyAsInt(left, right);
                })
                .orElse((left, right) -> 0);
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
