package subak.compute.sweep;

import java.util.stream.IntStream;
import subak.compute.fold.Cells;
import subak.engine.Feed;

/** The runs of one cell each, by which a fold moves cells one at a time. */
final class Indexes {
    /** 0, 1, 2 and so on. */
    static final int[] EACH = IntStream.range(0, Feed.CHUNK).toArray();

    /** 1, 2, 3 and so on. */
    static final int[] NEXT = IntStream.rangeClosed(1, Feed.CHUNK).toArray();

    private Indexes() {}

    /**
     * Folds some cells of the source, in order, each onto the cell of the target that {@code into} names for it, if any. The
     * source's cell {@code firstCell} goes with {@code into[firstInto]}.
     */
    static void scatter(Cells source, int firstCell, int[] into, int firstInto, int cells, Cells target) {
        int[] from = new int[Feed.CHUNK];
        int[] to = new int[Feed.CHUNK];
        int[] targets = new int[Feed.CHUNK];
        for (int done = 0; done < cells; done += Feed.CHUNK) {
            int count = Math.min(Feed.CHUNK, cells - done);
            System.arraycopy(into, firstInto + done, targets, 0, count);
            target.fold(source, from, to, targets, select(firstCell + done, count, from, to, targets));
        }
    }

    private static int select(int firstCell, int cells, int[] from, int[] to, int[] targets) {
        int count = 0;
        for (int i = 0; i < cells; i++) {
            int target = targets[i];
            from[count] = firstCell + i;
            to[count] = firstCell + i + 1;
            targets[count] = target;
            count += ~target >>> 31;
        }
        return count;
    }
}
