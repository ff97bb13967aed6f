package subak.merge;

import static java.util.stream.Collectors.joining;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.HeldRows;
import subak.engine.InVector;
import subak.engine.RowOrder;
import subak.engine.RowRuns;
import subak.engine.Sql;

/**
 * Reads the arrivals of a run of days once, on one thread, and hands each day over as soon as its last row has come. Rows
 * mostly come in order of time, so it holds only a few days.
 */
final class DayStream {
    private record Begun(RowRuns rows, long gain) {}

    private final Step step;
    private final Changes changes;
    private final BiConsumer<LocalDate, Arrivals> work;
    private final List<Field> fields;
    private final String select;
    private final List<Integer> terms;
    private final long[] days = new long[Feed.CHUNK];

    /** The rows of the days that have begun, by their number since 1970. */
    private final LongObjectHashMap<Begun> begun = new LongObjectHashMap<>();

    private final Deque<LocalDate> whole = new ArrayDeque<>();

    /** In bytes, less what the lists of the days that have begun take. */
    private long room;

    private boolean stuck;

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
        if (changes.repeats() != null) {
            values.add(KeyedMerge.ROW);
            fields.add(new Field("_row", DataType.BIGINT));
        }
        select = IntStream.range(0, values.size())
                .mapToObj(i ->
                        "CAST(" + values.get(i) + " AS " + fields.get(i).type().sql() + "), ")
                .collect(joining("", "SELECT ", "_day FROM "));
    }

    /** It stops when it holds more bytes than there is room for or cannot settle a day's repeats, and never hands over a day that gains nothing. */
    void run(List<LocalDate> wanted) {
        try (HeldRows held = new HeldRows(fields)) {
            step.duck().stream(select + changes.arrivals(wanted), result -> {
                for (DuckDBDataChunkReader chunk; !stuck && held.bytes() <= room && (chunk = result.next()) != null; ) {
                    int count = (int) chunk.rowCount();
                    new InVector(chunk, fields.size(), DataType.DATE).words(0, count, days);
                    deal(held.add(result), count);
                    while (!stuck && !whole.isEmpty()) {
                        handOver(whole.remove(), held);
                    }
                }
                return true;
            });
        }
    }

    private void deal(int chunk, int count) {
        for (int row = 0, end; row < count; row = end) {
            end = RowOrder.endOfTie(days, row, count);
            deal(days[row], chunk, row, end);
        }
    }

    private void deal(long day, int chunk, int row, int end) {
        Begun its = begun.get(day);
        if (its == null) {
            its = new Begun(new RowRuns(), changes.gain(LocalDate.ofEpochDay(day)));
            begun.put(day, its);
        }
        its.rows.add(chunk, row, end - row);
        room -= RowRuns.BYTES;
        if (its.rows.rows() > its.gain) {
            throw new IllegalStateException("a day has more rows than were counted");
        }
        if (its.rows.rows() == its.gain) {
            whole.add(LocalDate.ofEpochDay(day));
        }
    }

    /** The day stays among those that have begun, with no gain, so that a row too many is an error. */
    private void handOver(LocalDate day, HeldRows held) {
        RowRuns rows = begun.put(day.toEpochDay(), new Begun(new RowRuns(), 0)).rows;
        DayRepeats repeats = changes.repeats();
        held.use(rows, copy -> {
            Optional<int[]> winners = Optional.empty();
            if (repeats != null && repeats.occurOn(day)) {
                winners = repeats.winners(day, copy);
                stuck = winners.isEmpty();
            }
            if (!stuck) {
                work.accept(day, new HeldDay(step, copy, winners, terms));
            }
        });
        room += (long) rows.size() * RowRuns.BYTES;
    }
}
