package subak.compute.sweep;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import subak.compute.fold.Cells;
import subak.compute.values.Saved;

/** Tiles that are not yet grouped, among which each entity's days ascend. They wait packed, at a fraction of their size. */
final class LooseTiles {
    private final int[] owners;
    private final int firstDay;
    private final int lastDay;
    private final byte[] days;
    private final List<byte[]> cells = new ArrayList<>();
    private long groupedBytes;

    /** Each tile's entity is left to be written into {@link #owners}. The cells must be sealed. */
    LooseTiles(int[] days, List<Cells> cells) {
        IntSummaryStatistics span = IntStream.of(days).summaryStatistics();
        owners = new int[days.length];
        firstDay = span.getMin();
        lastDay = span.getMax();
        this.days = packed(out -> out.ints(days));
        groupedBytes = (long) Integer.BYTES * days.length;
        for (Cells column : cells) {
            this.cells.add(packed(out -> {
                column.save(out, days.length);
                groupedBytes += out.unpackedBytes();
            }));
        }
    }

    int[] owners() {
        return owners;
    }

    /** As days since 1970. */
    int[] days() {
        return new Saved.Reader(new ByteArrayInputStream(days)).ints();
    }

    int firstDay() {
        return firstDay;
    }

    int lastDay() {
        return lastDay;
    }

    /** Folds each tile's cell of one measure, in order, onto the cell of the target that {@link #owners} names. They are unpacked into {@code source}. */
    void scatter(int measure, Cells target, Cells source) {
        source.restore(new Saved.Reader(new ByteArrayInputStream(cells.get(measure))));
        target.scatter(source, owners, owners.length);
    }

    /** The memory that they take now, and beside it once they are grouped. */
    long bytes() {
        return (long) Integer.BYTES * owners.length
                + cells.stream().mapToLong(column -> column.length).sum()
                + groupedBytes;
    }

    private static byte[] packed(Consumer<Saved.Writer> write) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        write.accept(new Saved.Writer(bytes));
        return bytes.toByteArray();
    }
}
