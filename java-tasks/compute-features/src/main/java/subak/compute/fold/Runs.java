package subak.compute.fold;

import subak.engine.Feed;

/** For some rows, the run of cells that each of a few windows covers. The windows end together, and the runs ascend. */
public final class Runs {
    /** By window, shortest first, and then by row. */
    public final int[][] from;

    public final int[] to = new int[Feed.CHUNK];
    public int count;
    private long[] scratch = new long[0];

    public Runs(int windows) {
        from = new int[windows][Feed.CHUNK];
    }

    /** An array of at least this length, which holds anything. */
    public long[] scratch(int length) {
        if (scratch.length < length) {
            scratch = new long[length + length / 2];
        }
        return scratch;
    }
}
