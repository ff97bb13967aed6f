package subak.compute.fold;

import java.util.Arrays;
import subak.compute.values.Domain;
import subak.compute.values.Saved;
import subak.engine.InVector;

/**
 * The values themselves, in order, less those that the fold can never need. Folding appends to a log, and sealing sorts
 * the log by cell, after which the values of neighbouring cells are one run.
 */
public final class Bags extends Cells {
    /** Where each cell's values start. */
    private static final int START = 0;

    /** A log shorter than this is not worth sealing just to thin it. */
    private static final int SHORT_LOG = 1 << 20;

    private final Measure measure;
    private final Domain domain;
    private long[] values = new long[0];
    private long[] logged = new long[0];
    private int[] loggedCells = new int[0];
    private int logSize;

    /** The cells that {@link #START} covers. */
    private int sealedCells;

    Bags(Measure measure, Domain domain) {
        super(1);
        this.measure = measure;
        this.domain = domain;
    }

    /** Adds the values of a run of cells to those of earlier cells in a slice, less those that the fold does not need. */
    public void addTo(Slice slice, int from, int to) {
        int start = (int) slots[START][from];
        int end = (int) slots[START][to];
        switch (measure.fold()) {
            case FIRST_K -> slice.add(values, start, (int) Math.min(end, (long) start + measure.k() - slice.size()));
            case LAST_K -> {
                slice.add(values, Math.max(start, end - measure.k()), end);
                slice.keepLast(measure.k());
            }
            case TOP_K -> slice.addBest(values, start, end, measure.k(), domain, -1);
            case BOTTOM_K -> slice.addBest(values, start, end, measure.k(), domain, 1);
            default -> slice.add(values, start, end);
        }
    }

    @Override
    public void read(InVector in, int[] rows, int count) {
        if (values.length < count) {
            values = new long[slots[START].length];
            Arrays.setAll(slots[START], cell -> cell);
        }
        domain.encode(in, rows, count, values);
    }

    @Override
    public void scatter(Cells source, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            log((Bags) source, i, i + 1, into[i]);
        }
        sealIfLong();
    }

    @Override
    public void fold(Cells source, int[] from, int[] to, int[] into, int count) {
        for (int i = 0; i < count; i++) {
            log((Bags) source, from[i], to[i], into[i]);
        }
        sealIfLong();
    }

    @Override
    public void seal() {
        long[] old = slots[START];
        int cells = old.length - 1;
        long[] starts = new long[old.length];
        for (int cell = 0; cell < Math.min(sealedCells, cells); cell++) {
            starts[cell + 1] = old[cell + 1] - old[cell];
        }
        for (int i = 0; i < logSize; i++) {
            starts[loggedCells[i] + 1]++;
        }
        for (int cell = 0; cell < cells; cell++) {
            starts[cell + 1] += starts[cell];
        }
        long[] grouped = new long[values.length + logSize];
        int[] next = new int[Math.max(cells, 0)];
        for (int cell = 0; cell < cells; cell++) {
            int kept = cell < sealedCells ? (int) (old[cell + 1] - old[cell]) : 0;
            if (kept > 0) {
                System.arraycopy(values, (int) old[cell], grouped, (int) starts[cell], kept);
            }
            next[cell] = (int) starts[cell] + kept;
        }
        for (int i = 0; i < logSize; i++) {
            grouped[next[loggedCells[i]]++] = logged[i];
        }
        slots[START] = starts;
        values = grouped;
        sealedCells = cells;
        logged = new long[0];
        loggedCells = new int[0];
        logSize = 0;
        if (measure.fold() != Fold.ALL && cells > 0) {
            thin();
        }
    }

    @Override
    public long bytes() {
        return super.bytes()
                + (long) Long.BYTES * (values.length + logged.length)
                + (long) Integer.BYTES * loggedCells.length;
    }

    @Override
    public void save(Saved.Writer out, int count) {
        super.save(out, count);
        out.longs(values, (int) slots[START][count]);
    }

    @Override
    public void clear() {
        super.clear();
        values = new long[0];
        sealedCells = 0;
    }

    @Override
    public void restore(Saved.Reader in) {
        super.restore(in);
        values = in.longs(values);
        sealedCells = slots[START].length - 1;
    }

    @Override
    public void reserve(int count) {
        super.reserve(count + 1);
    }

    @Override
    protected int length(int slot, int count) {
        return count + 1;
    }

    private void log(Bags source, int from, int to, int cell) {
        int start = (int) source.slots[START][from];
        int end = (int) source.slots[START][to];
        if (logSize + end - start > logged.length) {
            logged = Arrays.copyOf(logged, Math.max(logSize + end - start, logSize + logSize / 2));
            loggedCells = Arrays.copyOf(loggedCells, logged.length);
        }
        for (int value = start; value < end; value++) {
            logged[logSize] = source.values[value];
            loggedCells[logSize++] = cell;
        }
    }

    private void sealIfLong() {
        if (logSize > Math.max(SHORT_LOG, Math.max(values.length, slots[START].length))) {
            seal();
        }
    }

    private void thin() {
        Slice slice = new Slice();
        long[] starts = slots[START];
        int size = 0;
        for (int cell = 0; cell < sealedCells; cell++) {
            slice.clear();
            addTo(slice, cell, cell + 1);
            if (measure.fold() == Fold.DISTINCT) {
                slice.tally();
            }
            starts[cell] = size;
            for (int i = 0; i < slice.size(); i++) {
                values[size++] = slice.code(i);
            }
        }
        starts[sealedCells] = size;
        values = Arrays.copyOf(values, size);
    }
}
