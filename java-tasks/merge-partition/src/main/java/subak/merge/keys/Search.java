package subak.merge.keys;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import subak.core.project.DataType;
import subak.core.project.Field;
import subak.engine.Feed;
import subak.engine.OutVector;

/** Gives the hashes of some runs that occur more than once, and marks where they lie in the earlier runs. */
final class Search implements Feed {
    /** A run to go through; with {@code all}, each of its hashes is given, even if it occurs only once. */
    record Walk(Run run, boolean all) {}

    private final Deque<Walk> walks;
    private final List<Run> earlier;
    private long position;
    private long found;

    Search(List<Walk> walks, List<Run> earlier) {
        this.walks = new ArrayDeque<>(walks);
        this.earlier = earlier;
    }

    long found() {
        return found;
    }

    @Override
    public List<Field> fields() {
        return List.of(new Field("_hash", DataType.BIGINT));
    }

    @Override
    public int fill(List<OutVector> vectors) {
        int rows = 0;
        while (rows < CHUNK && !walks.isEmpty()) {
            Run run = walks.getFirst().run();
            if (position == run.size()) {
                walks.removeFirst();
                position = 0;
                continue;
            }
            long hash = run.hash(position++);
            boolean contested = walks.getFirst().all();
            for (; position < run.size() && run.hash(position) == hash; position++) {
                contested = true;
            }
            for (Run other : earlier) {
                contested |= other.mark(hash);
            }
            if (contested) {
                vectors.get(0).setBits(rows++, hash);
            }
        }
        found += rows;
        return rows;
    }
}
