package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import subak.compute.fold.Runs;
import subak.engine.Feed;

/**
 * Finds where some windows lie among the tiles of one layer, for a few thousand entities at a time. It counts the tiles up
 * to each edge in one pass with no branch, four edges at once in the lanes of a long.
 */
final class LayerCursor {
    /** An entity has at most a tile a day, and 16 bits hold the days of any source. */
    private static final int LANE_BITS = 16;

    private static final int LANES = Long.SIZE / LANE_BITS;

    final Runs runs;
    private final int[] starts;
    private final IntFunction<TileStore.Block> reader;
    private final int firstDay;
    /** For each four edges and each day, a one in the lane of each edge that the day is not after. */
    private final long[][] steps;
    /** For each four edges and each entity in hand, its tiles up to them. */
    private final long[][] counts;

    private TileStore.@Nullable Block block;

    /** The edges are the day before each window, shortest first, and then the windows' last day. */
    LayerCursor(Tiles.Layer layer, int[] edges) {
        runs = new Runs(edges.length - 1);
        starts = layer.starts();
        reader = layer.store().reader();
        firstDay = layer.store().firstDay();
        steps = new long[(edges.length + LANES - 1) / LANES][layer.store().lastDay() - firstDay + 1];
        counts = new long[steps.length][Feed.CHUNK];
        for (int edge = 0; edge < edges.length; edge++) {
            long[] lanes = steps[edge / LANES];
            long last = Math.max(layer.after(), Math.min(layer.through(), edges[edge]));
            for (int day = 0; day < lanes.length && firstDay + day <= last; day++) {
                lanes[day] |= 1L << shift(edge);
            }
        }
    }

    TileStore.Block block() {
        return requireNonNull(block);
    }

    /** Moves to the block of this rank, and gives the first rank beyond that block, or else {@code limit}. */
    int enter(int rank, int limit) {
        if (block == null || starts[rank] >= block.end()) {
            block = reader.apply(starts[rank]);
        }
        runs.count = 0;
        int end = block.end();
        int reach = limit;
        while (starts[reach] > end) {
            reach--;
        }
        return reach;
    }

    /** Counts the tiles of some ranks in the block, and marks those that have one in the longest window. */
    void count(int firstRank, int ranks, int[] marks) {
        int first = starts[firstRank];
        int tiles = starts[firstRank + ranks] - first;
        long[] sums = runs.scratch(tiles + 1);
        for (int group = 0; group < steps.length; group++) {
            accumulate(steps[group], first - block().first(), tiles, sums);
            long[] counted = counts[group];
            for (int i = 0; i < ranks; i++) {
                counted[i] = sums[starts[firstRank + i + 1] - first] - sums[starts[firstRank + i] - first];
            }
        }
        mark(runs.from.length, ranks, marks);
    }

    /** Appends the runs of some of the ranks just counted, given as offsets from the first. */
    void keep(int firstRank, int[] offsets, int count) {
        for (int edge = 0; edge <= runs.from.length; edge++) {
            keep(
                    firstRank,
                    offsets,
                    count,
                    counts[edge / LANES],
                    shift(edge),
                    edge < runs.from.length ? runs.from[edge] : runs.to);
        }
        runs.count += count;
    }

    private void keep(int firstRank, int[] offsets, int count, long[] counted, int shift, int[] cells) {
        int first = block().first();
        int row = runs.count;
        for (int i = 0; i < count; i++) {
            cells[row + i] = starts[firstRank + offsets[i]] - first + (char) (counted[offsets[i]] >>> shift);
        }
    }

    private void mark(int lastEdge, int ranks, int[] marks) {
        long[] upToEnd = counts[lastEdge / LANES];
        long[] upToStart = counts[(lastEdge - 1) / LANES];
        int endShift = shift(lastEdge);
        int startShift = shift(lastEdge - 1);
        for (int i = 0; i < ranks; i++) {
            marks[i] |= (char) (upToEnd[i] >>> endShift) - (char) (upToStart[i] >>> startShift);
        }
    }

    private void accumulate(long[] lanes, int first, int tiles, long[] sums) {
        int[] days = block().days();
        long sum = 0;
        sums[0] = 0;
        for (int i = 0; i < tiles; i++) {
            sum += lanes[days[first + i] - firstDay];
            sums[i + 1] = sum;
        }
    }

    private static int shift(int edge) {
        return edge % LANES * LANE_BITS;
    }
}
