package subak.cli.training.pages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import subak.engine.pages.Chunk;
import subak.engine.pages.PagedFile;
import subak.engine.pages.Unpacker;

/** Finds the rows of one source's labels in its files, by walking both in entity order. */
final class RowFinder {
    private static final int STRIDE = 8;

    /** Some labels, by their places in the input, and their rows in one row group. */
    record Found(PagedFile file, int group, int[] places, int[] rows) {}

    private final SortedLabels labels;
    private final SortedLabels.Slice slice;
    private final Chunk[] entity;
    private final int[] places;
    private final int[] rows;
    private int found;

    RowFinder(SortedLabels labels, SortedLabels.Slice slice) {
        this.labels = labels;
        this.slice = slice;
        entity = labels.keys.stream().map(key -> new Chunk()).toArray(Chunk[]::new);
        places = new int[slice.keyless - slice.first];
        rows = new int[places.length];
    }

    List<Found> find(PagedFile file, Unpacker unpacker) {
        List<Found> all = new ArrayList<>();
        for (int group = 0, from = slice.first; group < file.rowGroups() && from < slice.keyless; group++) {
            for (int column = 0; column < entity.length; column++) {
                file.load(group, column, entity[column], unpacker);
            }
            found = 0;
            from = match(file.rows(group), from);
            if (found > 0) {
                all.add(new Found(file, group, Arrays.copyOf(places, found), Arrays.copyOf(rows, found)));
            }
        }
        return all;
    }

    /** Gives the first label that lies past this row group. */
    private int match(int count, int from) {
        boolean canLookAhead = Stream.of(entity).allMatch(Chunk::isAddressable);
        int row = 0;
        for (int label = from; label < slice.keyless; label++) {
            while (canLookAhead && row + STRIDE < count && compare(row + STRIDE, label) < 0) {
                row += STRIDE;
            }
            int order = -1;
            while (row < count && (order = compare(row, label)) < 0) {
                row++;
            }
            if (row == count) {
                return label;
            }
            if (order == 0) {
                places[found] = labels.places[label];
                rows[found++] = row;
            }
        }
        return slice.keyless;
    }

    /** Negative if the row's entity sorts before the label's; nulls come last. */
    private int compare(int row, int label) {
        int order = 0;
        for (int column = 0; column < entity.length && order == 0; column++) {
            order = entity[column].moveTo(row) ? labels.keys.get(column).compare(entity[column], label) : 1;
        }
        return order;
    }
}
