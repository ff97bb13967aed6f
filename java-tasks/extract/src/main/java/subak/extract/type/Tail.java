package subak.extract.type;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import subak.extract.read.Cells;
import subak.extract.read.Input;

/** Where the delivery that a file extends had ended: the line and the cells of its last row. */
public record Tail(long line, List<String> cells, boolean faulty) {
    /** Before a file's first row. */
    public static final Tail NONE = new Tail(0, List.of(), false);

    public static Tail of(Input input) {

        AtomicReference<Tail> tail = new AtomicReference<>(NONE);
        input.scan(row -> {
            tail.set(new Tail(row.line(), row.texts(), row.fault() != null));
            return true;
        });
        return requireNonNull(tail.get());
    }

    /** Whether the row, which starts at this line, had already come whole. */
    boolean isSame(Cells row) {
        return cells.equals(row.texts()) && faulty == (row.fault() != null);
    }
}
