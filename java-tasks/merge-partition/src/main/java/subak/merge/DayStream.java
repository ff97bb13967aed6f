package subak.merge;

import static java.util.stream.Collectors.joining;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.IntBuffer;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.HeldRows;
import subak.engine.InVector;
import subak.engine.Sql;

/**
 * Reads the arrivals of a run of days once, on one thread, and hands each day over as soon as its last row has come. Rows
 * mostly come in order of time, so it holds only a few days.
 */
final class DayStream {
    private final Step step;
    private final Changes changes;
    private final BiConsumer<LocalDate, Arrivals> work;
    private final List<Field> fields;
    private final String select;
    private final List<Integer> terms;
    private final long[] days = new long[Feed.CHUNK];

    /** The rows of the days that have begun, by their number since 1970. */
    private final LongObjectHashMap<IntBuffer> begun = new LongObjectHashMap<>();

    private final Deque<LocalDate> whole = new ArrayDeque<>();

    /** In bytes, less what the lists of the days that have begun take. */
    private long room;

    DayStream(Step step, Changes changes, long room, BiConsumer<LocalDate, Arrivals> work) {
        this.step = step;
        this.changes = changes;
        this.room = room;
        this.work = work;
        fields = new ArrayList<>(step.eventFields());
        List<String> values = new ArrayList<>(
                fields.stream().map(field -> Sql.name(field.name())).toList());
        List<String> order = step.eventOrder();
        for (String term : order) {
            if (!values.contains(term)) {
                values.add(term);
                fields.add(new Field("_order", DataType.BIGINT));
            }
        }
        terms = order.stream().map(values::indexOf).toList();
        select = IntStream.range(0, values.size())
                .mapToObj(i ->
                        "CAST(" + values.get(i) + " AS " + fields.get(i).type().sql() + "), ")
                .collect(joining("", "SELECT ", "_day FROM "));
    }

    /** It stops when it holds more bytes than there is room for, and never hands over a day that gains nothing. */
    void run(List<LocalDate> wanted) {
        try (HeldRows held = new HeldRows(fields)) {
            step.duck().stream(select + changes.arrivals(wanted), result -> {
                for (DuckDBDataChunkReader chunk; held.bytes() <= room && (chunk = result.next()) != null; ) {
                    int count = (int) chunk.rowCount();
                    new InVector(chunk, fields.size(), DataType.DATE).words(0, count, days);
                    deal(held.add(result), count);
                    while (room >= 0 && !whole.isEmpty()) {
                        handOver(whole.remove(), held);
                    }
                }
                return true;
            });
        }
    }

    private void deal(int first, int count) {
        for (int row = 0; row < count; ) {
            long day = days[row];
            IntBuffer rows = begun.get(day);
            if (rows == null) {
                long gain = changes.gain(LocalDate.ofEpochDay(day));
                room -= gain * Integer.BYTES;
                if (room < 0) {
                    return;
                }
                rows = IntBuffer.allocate((int) gain);
                begun.put(day, rows);
            }
            int end = endOfDay(row, count);
            number(rows.array(), rows.position(), first + row, end - row);
            if (!rows.position(rows.position() + end - row).hasRemaining()) {
                whole.add(LocalDate.ofEpochDay(day));
            }
            row = end;
        }
    }

    private int endOfDay(int start, int count) {
        int end = start + 1;
        while (end < count && days[end] == days[start]) {
            end++;
        }
        return end;
    }

    private static void number(int[] rows, int at, int first, int count) {
        for (int i = 0; i < count; i++) {
            rows[at + i] = first + i;
        }
    }

    /** The day stays among those that have begun, with no room, so that a row too many is an error. */
    private void handOver(LocalDate day, HeldRows held) {
        int[] rows = begun.put(day.toEpochDay(), IntBuffer.allocate(0)).array();
        held.use(rows, copy -> work.accept(day, new HeldDay(step, copy, terms)));
        room += (long) rows.length * Integer.BYTES;
    }
}
