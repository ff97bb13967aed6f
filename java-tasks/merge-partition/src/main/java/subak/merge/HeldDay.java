package subak.merge;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import subak.engine.RowCopy;
import subak.engine.RowOrder;

/**
 * A day's arrivals in memory. Events seldom share an instant, so sorting their numbers by time is much less work than a
 * sort in SQL.
 *
 * @param winners those that count, in order, if some are repeats
 * @param terms the columns that give the events' order, time first
 */
record HeldDay(Step step, RowCopy rows, Optional<int[]> winners, List<Integer> terms) implements Arrivals {
    @Override
    public <R> R read(boolean order, Function<Rows, R> reader) {
        Optional<int[]> sorted = order && winners.isEmpty() ? sorted() : winners;
        return step.duck()
                .over(
                        rows.feed(
                                sorted.orElseGet(
                                        () -> IntStream.range(0, rows.size()).toArray()),
                                step.eventFields().size()),
                        table -> reader.apply(new Rows("SELECT * FROM " + table, order && sorted.isPresent())));
    }

    private Optional<int[]> sorted() {
        RowOrder order = rows.by(terms.get(0));
        // Where many rows do share one, as with dates, DuckDB sorts them sooner.
        if (order.tiedPairs() > rows.size()) {
            return Optional.empty();
        }
        return Optional.of(order.settled(rows.order(terms.subList(1, terms.size()))));
    }
}
