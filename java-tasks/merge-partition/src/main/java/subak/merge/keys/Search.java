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
    private final Run[] earlier;
    private long position;
    private long found;

    Search(List<Walk> walks, List<Run> earlier) {
        this.walks = new ArrayDeque<>(walks);
        this.earlier = earlier.toArray(Run[]::new);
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
            Walk walk = walks.getFirst();
            if (position == walk.run().size()) {
                walks.removeFirst();
                position = 0;
            } else {
                rows = step(walk, vectors.get(0), rows);
            }
        }
        found += rows;
        return rows;
    }

    /** Looks at as many hashes as the vector has room for, and gives the rows that it then holds. */
    private int step(Walk walk, OutVector out, int filled) {
        Run run = walk.run();
        int rows = filled;
        for (int left = CHUNK - filled; left > 0 && position < run.size(); left--) {
            long hash = run.hash(position++);
            boolean contested = walk.all();
            for (; position < run.size() && run.hash(position) == hash; position++) {
                contested = true;
            }
            for (Run other : earlier) {
                contested |= other.mark(hash);
            }
            if (contested) {
                out.setBits(rows++, hash);
            }
        }
        return rows;
    }
}
