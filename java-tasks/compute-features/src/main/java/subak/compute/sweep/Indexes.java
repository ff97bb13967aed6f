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

    /** Folds each cell of the source, in order, onto the cell of the target that {@code into} names for it, if any. */
    static void scatter(Cells source, int[] into, Cells target) {
        int[] from = new int[Feed.CHUNK];
        int[] to = new int[Feed.CHUNK];
        int[] targets = new int[Feed.CHUNK];
        for (int start = 0; start < into.length; start += Feed.CHUNK) {
            int count = select(into, start, Math.min(into.length, start + Feed.CHUNK), from, to, targets);
            target.fold(source, from, to, targets, count);
        }
    }

    private static int select(int[] into, int start, int end, int[] from, int[] to, int[] targets) {
        int count = 0;
        for (int cell = start; cell < end; cell++) {
            from[count] = cell;
            to[count] = cell + 1;
            targets[count] = into[cell];
            count += ~into[cell] >>> 31;
        }
        return count;
    }
}
