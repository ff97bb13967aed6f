package subak.cli.training.pages;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import subak.engine.pages.Chunk;
import subak.engine.pages.PagedFile;
import subak.engine.pages.UnusualFile;

/** Takes the values of some labels, which are in entity order, out of one snapshot's files. */
final class Picker {
    private static final int STRIDE = 8;

    private final List<LabelColumn> keys;
    private final List<LabelColumn> values;
    private final int[] stored;
    private final int first;
    private final int end;
    private final Chunk[] entity;
    private final Chunk feature;

    /** The row of each label in the current row group, or -1. */
    private final int[] rows;

    /** A file holds each of the values' columns at its {@code stored} position, or not at all if that is -1. */
    Picker(List<LabelColumn> keys, List<LabelColumn> values, int[] stored, int first, int end) {
        this.keys = keys;
        this.values = values;
        this.stored = stored;
        this.first = first;
        this.end = end;
        this.entity = keys.stream().map(key -> new Chunk()).toArray(Chunk[]::new);
        this.feature = new Chunk();
        this.rows = new int[end - first];
    }

    /** The text that it keeps is taken off {@code memoryLeft}. */
    void pick(PagedFile file, AtomicLong memoryLeft) {
        int from = first;
        for (int group = 0; group < file.rowGroups() && from < end; group++) {
            for (int column = 0; column < entity.length; column++) {
                file.load(group, column, entity[column]);
            }
            int to = match(file.rows(group), from);
            boolean found = Arrays.stream(rows, from - first, to - first).anyMatch(row -> row >= 0);
            for (int column = 0; column < stored.length && found; column++) {
                if (stored[column] >= 0) {
                    file.load(group, stored[column], feature);
                    if (memoryLeft.addAndGet(-copy(values.get(column), from, to)) < 0) {
                        throw new UnusualFile("more text than memory holds");
                    }
                }
            }
            from = to;
        }
    }

    /** Notes the labels' rows, and gives the first label that lies past this row group. */
    private int match(int count, int from) {
        boolean canLookAhead = Stream.of(entity).allMatch(Chunk::isAddressable);
        int row = 0;
        for (int label = from; label < end; label++) {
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
            rows[label - first] = order == 0 ? row : -1;
        }
        return end;
    }

    /** Negative if the row's entity sorts before the label's; nulls come last. */
    private int compare(int row, int label) {
        int order = 0;
        for (int column = 0; column < entity.length && order == 0; column++) {
            order = entity[column].moveTo(row) ? keys.get(column).compare(entity[column], label) : 1;
        }
        return order;
    }

    private long copy(LabelColumn into, int from, int to) {
        long textBytes = 0;
        for (int label = from; label < to; label++) {
            int row = rows[label - first];
            if (row >= 0 && feature.moveTo(row)) {
                textBytes += into.set(label, feature);
            }
        }
        return textBytes;
    }
}
