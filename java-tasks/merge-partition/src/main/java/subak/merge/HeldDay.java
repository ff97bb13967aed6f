package subak.merge;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import subak.engine.RowCopy;
import subak.engine.RowOrder;

/**
 * A day's arrivals in memory. Events seldom share an instant, so sorting their numbers by time is much less work than a
 * sort in SQL.
 *
 * @param terms the columns that give the events' order, time first
 */
record HeldDay(Step step, RowCopy rows, List<Integer> terms) implements Arrivals {

    @Override
    public <R> R read(boolean order, Function<Rows, R> reader) {
        Optional<int[]> sorted = order ? sorted() : Optional.empty();
        return step.duck()
                .over(
                        rows.feed(
                                sorted.orElseGet(
                                        () -> IntStream.range(0, rows.size()).toArray()),
                                step.eventFields().size()),
                        table -> reader.apply(new Rows("SELECT * FROM " + table, sorted.isPresent())));
    }

    private Optional<int[]> sorted() {
        RowOrder order = rows.by(terms.get(0));
        // Where many rows do share one, as with dates, DuckDB sorts them sooner.
        if (order.tiedPairs() > rows.size()) {
            return Optional.empty();
        }
        IntBinaryOperator ties = terms.stream()
                .skip(1)
                .map(rows::order)
                .reduce((first, second) -> (left, right) -> {
                    int found = first.applyAsInt(left, right);
                    return found != 0 ? found : second.applyAsInt(left, right);
                })
                .orElse((left, right) -> 0);
        return Optional.of(order.settled(ties));
    }
}
