package subak.engine;

import com.carrotsearch.hppc.LongArrayList;

/** Some {@link HeldRows} in the order in which they came, as runs of neighbours in a chunk. */
public final class RowRuns {
    /** What a run takes, with the room that its list keeps for growing. */
    public static final int BYTES = 12;

    private final LongArrayList runs = new LongArrayList();
    private int rows;

    public void add(int chunk, int start, int length) {
        runs.add((long) chunk << Integer.SIZE | (long) start << Short.SIZE | length);
        rows += length;
    }

    /** The number of runs. */
    public int size() {
        return runs.size();
    }

    public int rows() {
        return rows;
    }

    int chunk(int run) {
        return (int) (runs.get(run) >> Integer.SIZE);
    }

    int start(int run) {
        return (int) runs.get(run) >> Short.SIZE;
    }

    int length(int run) {
        return (short) runs.get(run);
    }

    /** The first run after this one that lies in another chunk. */
    int endOfChunk(int run) {
        int end = run + 1;
        while (end < size() && chunk(end) == chunk(run)) {
            end++;
        }
        return end;
    }
}
