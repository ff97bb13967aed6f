package subak.merge;

import java.util.function.Function;

/** The rows that join one day. They can be read once. */
interface Arrivals {
    record Rows(String query, boolean inOrder) {}

    /** With {@code order}, rows in the events' order would spare the reader a sort. */
    <R> R read(boolean order, Function<Rows, R> reader);

    record Query(String sql) implements Arrivals {
        @Override
        public <R> R read(boolean order, Function<Rows, R> reader) {
            return reader.apply(new Rows(sql, false));
        }
    }
}
