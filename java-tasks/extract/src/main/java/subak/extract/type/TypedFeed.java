package subak.extract.type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import subak.core.lake.Batch;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.Limits;

/** One pass over a file. DuckDB's threads do the parsing, each on a part of its own, straight into DuckDB's vectors. */
final class TypedFeed implements Feed {
    private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "null", "none", "-", "\\n");

    private final Typing typing;
    private final InputFile file;
    private final Input input;
    private final List<Evidence.Style> styles;
    private final Tail after;
    private final int threads;
    private final Flaws flaws;
    private final Deque<Worker> idle = new ConcurrentLinkedDeque<>();
    private final Deque<Worker> finished = new ConcurrentLinkedDeque<>();
    private volatile boolean sawTail;

    TypedFeed(
            Typing typing,
            InputFile file,
            Input input,
            List<Evidence.Style> styles,
            Tail after,
            int threads,
            Flaws flaws) {
        this.typing = typing;
        this.file = file;
        this.input = input;
        this.styles = styles;
        this.after = after;
        this.threads = threads;
        this.flaws = flaws;
    }

    @Override
    public List<Field> fields() {
        List<Field> fields =
                new ArrayList<>(typing.columns().stream().map(Column::field).toList());
        fields.add(new Field(Batch.LINE, DataType.BIGINT));
        fields.add(new Field(Typing.FLAWED, DataType.BOOLEAN));
        if (typing.timeIndex() >= 0) {
            fields.add(new Field(Batch.DAY, DataType.DATE));
        }
        return fields;
    }

    @Override
    public int threads() {
        return threads;
    }

    /** A thread that gives a worker back always calls again, so no worker is left with rows. */
    @Override
    public int fill(List<OutVector> vectors) {
        Worker worker = idle.poll();
        if (worker == null) {
            worker = new Worker();
        }
        int rows = worker.fill(vectors.toArray(OutVector[]::new));
        (rows > 0 ? idle : finished).push(worker);
        return rows;
    }

    /** DuckDB reads nothing for a query whose filter can never hold, but each row must still be counted. */
    void requireEnd() {
        if (finished.isEmpty() || !idle.isEmpty()) {
            throw new IllegalStateException("the rows of " + file.name() + " were not read to their end");
        }
    }

    long rows() {
        return finished.stream().mapToLong(worker -> worker.rows).sum();
    }

    boolean sawTail() {
        return sawTail;
    }

    List<Evidence.Style> provenStyles() {
        List<Evidence.Style> proven = new ArrayList<>();
        for (int column = 0; column < styles.size(); column++) {
            Evidence all = new Evidence();
            for (Worker worker : finished) {
                all.add(worker.evidence[column]);
            }
            proven.add(all.settle(typing.columns().get(column).name(), styles.get(column), input.usesSemicolons()));
        }
        return proven;
    }

    private final class Worker {
        private final int width = typing.columns().size();
        private final int time = typing.timeIndex();
        private final boolean timeIsDate =
                time >= 0 && typing.columns().get(time).type().equals(DataType.DATE);
        private final int[] positions = new int[width];
        private final Evidence[] evidence = new Evidence[width];
        private final ValueReader[] readers = new ValueReader[width];
        private final char[][] nulls =
                file.format().nulls().stream().map(String::toCharArray).toArray(char[][]::new);
        private final ZoneOffsets days = new ZoneOffsets(typing.dayZone());
        private final Cells row = new Cells();
        private final BitSet failed = new BitSet();
        private Input.@Nullable Part part = input.nextPart();
        private long rows;

        Worker() {
            Arrays.setAll(positions, input::position);
            Arrays.setAll(evidence, column -> new Evidence());
            Arrays.setAll(
                    readers,
                    column -> ValueReader.of(typing.columns().get(column), file, styles.get(column), evidence[column]));
        }

        int fill(OutVector[] out) {
            int count = 0;
            long characters = 0;
            while (count < CHUNK && characters < Limits.ROW_CHARACTERS && part != null) {
                if (!part.next(row)) {
                    part = input.nextPart();
                } else if (row.line() > after.line() || (row.line() == after.line() && !after.isSame(row))) {
                    write(out, count++);
                    characters += row.length();
                } else {
                    passOver(out, count);
                }
            }
            rows += count;
            return count;
        }

        /** A row that came before still helps to settle how the column is spelled. */
        private void passOver(OutVector[] out, int index) {
            if (row.line() == after.line()) {
                sawTail = true;
            }
            for (int column = 0; column < width && row.fault() == null; column++) {
                DataType type = typing.columns().get(column).type();
                if ((type.isNumber() || type.isTime()) && !isNull(positions[column])) {
                    readers[column].read(row, positions[column], out[column], index);
                }
            }
        }

        private void write(OutVector[] out, int index) {
            Cells.Fault fault = row.fault();
            boolean timed = false;
            for (int column = 0; column < width; column++) {
                int position = positions[column];
                if (fault != null && position >= fault.trusted()) {
                    failed.set(column);
                } else if (!isNull(position)) {
                    if (readers[column].read(row, position, out[column], index)) {
                        timed |= column == time;
                        continue;
                    }
                    failed.set(column, !MISSING.contains(row.text(position).toLowerCase(Locale.ROOT)));
                }
                out[column].setNull(index);
            }
            boolean flawed = fault != null || !failed.isEmpty();
            out[width].setBits(index, row.line());
            out[width + 1].setBits(index, flawed ? 1 : 0);
            if (timed) {
                long value = ((TimeReader) readers[time]).value();
                out[width + 2].setBits(index, timeIsDate ? value : days.day(value));
            } else if (time >= 0) {
                out[width + 2].setNull(index);
            }
            if (flawed) {
                recordFlaw(fault);
            }
        }

        private boolean isNull(int position) {
            if (row.isEmpty(position)) {
                return true;
            }
            for (char[] spelling : nulls) {
                if (Arrays.equals(
                        spelling, 0, spelling.length, row.characters(), row.start(position), row.end(position))) {
                    return true;
                }
            }
            return false;
        }

        private void recordFlaw(Cells.@Nullable Fault fault) {
            List<String> names = new ArrayList<>();
            List<String> texts = new ArrayList<>();
            for (int column = failed.nextSetBit(0); column >= 0; column = failed.nextSetBit(column + 1)) {
                names.add(typing.columns().get(column).name());
                texts.add(fault == null ? Flaws.shortened(row.text(positions[column])) : "");
            }
            failed.clear();
            flaws.add(new Flaws.Flaw(
                    row.line(),
                    names,
                    texts,
                    fault == null ? null : fault.check(),
                    fault == null ? null : Flaws.shortened(fault.text())));
        }
    }
}
