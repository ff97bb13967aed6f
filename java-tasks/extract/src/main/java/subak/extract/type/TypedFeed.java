package subak.extract.type;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import subak.core.lake.Batch;
import subak.core.project.Column;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.OutVector;
import subak.extract.read.Input;
import subak.extract.read.InputFile;

/** One pass over a file. DuckDB's threads do the parsing, each on a part of its own, straight into DuckDB's vectors. */
final class TypedFeed implements Feed {
    private final Typing typing;
    private final InputFile file;
    private final Input input;
    private final List<Evidence.Style> styles;
    private final Tail after;
    private final int threads;
    private final Flaws flaws;
    private final Deque<TypingWorker> idle = new ConcurrentLinkedDeque<>();
    private final Deque<TypingWorker> finished = new ConcurrentLinkedDeque<>();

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
        TypingWorker worker = idle.poll();
        if (worker == null) {
            worker = new TypingWorker(typing, file, input, styles, after, flaws);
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
        return finished.stream().mapToLong(TypingWorker::rows).sum();
    }

    boolean sawTail() {
        return finished.stream().anyMatch(TypingWorker::sawTail);
    }

    List<Evidence.Style> provenStyles() {
        List<Evidence.Style> proven = new ArrayList<>();
        for (int column = 0; column < styles.size(); column++) {
            Evidence all = new Evidence();
            for (TypingWorker worker : finished) {
                all.add(worker.evidence(column));
            }
            proven.add(all.settle(typing.columns().get(column).name(), styles.get(column), input.usesSemicolons()));
        }
        return proven;
    }
}
