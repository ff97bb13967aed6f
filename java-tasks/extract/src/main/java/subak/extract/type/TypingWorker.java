package subak.extract.type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.project.DataType;
import subak.engine.Feed;
import subak.engine.OutVector;
import subak.extract.read.Cells;
import subak.extract.read.EvenRows;
import subak.extract.read.Input;
import subak.extract.read.InputFile;
import subak.extract.read.Limits;

/** Types the parts of a file that one thread gets, and gathers what their values show of how each column is spelled. */
final class TypingWorker {
    private static final Set<String> MISSING = Set.of("na", "n/a", "#n/a", "null", "none", "-", "\\n");

    private final Typing typing;
    private final Input input;
    private final Tail after;
    private final Flaws flaws;
    private final int width;
    private final int time;
    private final boolean timeIsDate;
    private final int[] positions;
    private final Evidence[] evidence;
    private final ValueReader[] readers;
    private final char[][] nulls;
    private final ZoneOffsets days;
    private final Cells row = new Cells();
    private final Bulk bulk = new Bulk();
    private final BitSet failed = new BitSet();
    private Input.@Nullable Part part;
    private long rows;
    private boolean sawTail;

    TypingWorker(Typing typing, InputFile file, Input input, List<Evidence.Style> styles, Tail after, Flaws flaws) {
        this.typing = typing;
        this.input = input;
        this.after = after;
        this.flaws = flaws;
        width = typing.columns().size();
        time = typing.timeIndex();
        timeIsDate = time >= 0 && typing.columns().get(time).type().equals(DataType.DATE);
        nulls = file.format().nulls().stream().map(String::toCharArray).toArray(char[][]::new);
        days = new ZoneOffsets(typing.dayZone());
        part = input.nextPart();
        positions = IntStream.range(0, width).map(input::position).toArray();
        evidence = Stream.generate(Evidence::new).limit(width).toArray(Evidence[]::new);
        readers = new ValueReader[width];
        Arrays.setAll(
                readers,
                column -> ValueReader.of(typing.columns().get(column), file, styles.get(column), evidence[column]));
    }

    long rows() {
        return rows;
    }

    boolean sawTail() {
        return sawTail;
    }

    Evidence evidence(int column) {
        return evidence[column];
    }

    int fill(OutVector[] out) {
        int count = 0;
        long characters = 0;
        while (count < Feed.CHUNK && characters < Limits.ROW_CHARACTERS && part != null) {
            // The readers learn from the first rows what is usual, so those come a few at a time.
            EvenRows even = part.nextEvenRows(after.line(), (int) Math.min(Feed.CHUNK - count, 4 * (rows + count + 1)));
            if (even != null) {
                write(even, out, count);
                count += even.rows();
                characters += even.length();
            } else if (!part.next(row)) {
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

    /** Goes column by column, and then once more through each row in which a value failed or the time is missing. */
    private void write(EvenRows even, OutVector[] out, int first) {
        BitSet again = new BitSet();
        bulk.text = even.text();
        for (int column = 0; column < width; column++) {
            writeColumn(even, column, out[column], first, again);
        }
        writeLinesAndDays(even, out, first);
        for (int each = again.nextSetBit(0); each >= 0; each = again.nextSetBit(each + 1)) {
            even.row(each, row);
            write(out, first + each);
        }
    }

    private void writeLinesAndDays(EvenRows even, OutVector[] out, int first) {
        countUp(bulk.words, even.line(0), even.rows());
        out[width].setNumbers(first, bulk.words, even.rows());
        if (time >= 0) {
            out[time].getNumbers(first, bulk.words, even.rows());
            if (!timeIsDate) {
                days.toDays(bulk.words, even.rows());
            }
            out[width + 2].setNumbers(first, bulk.words, even.rows());
        }
    }

    private static void countUp(long[] numbers, long first, int count) {
        for (int i = 0; i < count; i++) {
            numbers[i] = first + i;
        }
    }

    private void writeColumn(EvenRows even, int column, OutVector out, int first, BitSet again) {
        int position = positions[column];
        int others = nulls.length == 0 && position >= 0 && even.column(position, bulk.values)
                ? readers[column].readUsual(bulk, out, first)
                : -1;
        for (int i = 0; i < (others < 0 ? even.rows() : others); i++) {
            int each = others < 0 ? i : bulk.others[i];
            if (!writeCell(even, each, column, out, first + each)) {
                again.set(each);
            }
        }
    }

    private boolean writeCell(EvenRows even, int each, int column, OutVector out, int index) {
        if (positions[column] >= 0) {
            even.cell(each, positions[column], row);
            if (!isNull(0)) {
                return readers[column].read(row, 0, out, index);
            }
        }
        out.setNull(index);
        return column != time;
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
            if (Arrays.equals(spelling, 0, spelling.length, row.characters(), row.start(position), row.end(position))) {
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
