package subak.cli.training.pages;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Duck;
import subak.engine.InVector;

/** The entities of the labels that have a snapshot to read, in order of snapshot and then entity. */
final class SortedLabels {
    final List<LabelColumn> keys;
    /** For each label here, its place in the input. */
    final int[] places;
    /** For each source. */
    final List<Slice> slices;

    private final List<Field> entity;
    private int loaded;

    /** The labels of one source lie from {@code first} up to {@code end}; those from {@code keyless} on have no entity. */
    static final class Slice {
        int first;
        int keyless;
        int end;
    }

    SortedLabels(int labels, int sources, List<Field> entity) {
        this.entity = entity;
        keys = entity.stream()
                .map(field -> new LabelColumn(field.type(), labels))
                .toList();
        places = new int[labels];
        slices = Stream.generate(Slice::new).limit(sources).toList();
    }

    /**
     * Reads the labels, and tells {@code spend} the bytes of text as it takes them.
     *
     * @param wanted a query for the place of each label that has a source, that source's index, and the entity
     */
    void load(Duck duck, String wanted, LongConsumer spend) {
        List<String> names = IntStream.range(0, entity.size())
                .mapToObj(column -> "key" + column)
                .toList();
        String columns = String.join(", ", names);
        String keyless = names.stream().map(name -> name + " IS NULL").collect(joining(" OR "));
        duck.scan(
                "SELECT place::INTEGER, source::INTEGER, " + keyless + ", " + columns + " FROM (" + wanted
                        + ") t(place, source, " + columns + ") ORDER BY 2, 3, " + columns,
                chunk -> spend.accept(add(chunk)));
    }

    private long add(DuckDBDataChunkReader chunk) {
        long textBytes = 0;
        InVector place = new InVector(chunk, 0, DataType.INT);
        InVector source = new InVector(chunk, 1, DataType.INT);
        InVector lacksKey = new InVector(chunk, 2, DataType.BOOLEAN);
        InVector[] key = new InVector[entity.size()];
        Arrays.setAll(
                key,
                column -> new InVector(chunk, 3 + column, entity.get(column).type()));
        for (int row = 0, rows = (int) chunk.rowCount(); row < rows; row++, loaded++) {
            Slice slice = slices.get((int) source.bits(row));
            if (slice.end == 0) {
                slice.first = loaded;
                slice.keyless = loaded;
            }
            slice.end = loaded + 1;
            places[loaded] = (int) place.bits(row);
            for (int column = 0; column < key.length && lacksKey.bits(row) == 0; column++) {
                textBytes += keys.get(column).set(loaded, key[column], row);
                slice.keyless = slice.end;
            }
        }
        return textBytes;
    }
}
