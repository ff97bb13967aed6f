package subak.compute.sweep;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import subak.core.project.Window;
import subak.engine.Feed;

/** Goes through a run of entities a chunk at a time, and finds the tiles that each has in some windows. */
final class Walk {
    /** A chunk with less room than this is as good as full. */
    private static final int LITTLE_ROOM = 128;

    /** Those with tiles in the windows, oldest first. */
    final List<LayerCursor> layers;
    /** The entity of each row of the chunk. */
    final int[] ranks = new int[Feed.CHUNK];

    private final int[] marks = new int[Feed.CHUNK];
    private final int endRank;
    private int rank;

    /** The windows, shortest first, end on {@code day}. */
    Walk(Tiles tiles, List<Window> windows, LocalDate day, int firstRank, int endRank) {
        int last = (int) day.toEpochDay();
        int[] edges = IntStream.concat(windows.stream().mapToInt(window -> last - window.days()), IntStream.of(last))
                .toArray();
        int before = edges[windows.size() - 1];
        layers = tiles.layers().stream()
                .filter(layer -> Math.max(
                                Math.max(before, layer.after()), layer.store().firstDay() - 1)
                        < Math.min(
                                Math.min(last, layer.through()), layer.store().lastDay()))
                .map(layer -> new LayerCursor(layer, edges))
                .toList();
        this.rank = firstRank;
        this.endRank = endRank;
    }

    /** Takes up to {@code most} entities that have a tile in the longest window, and says how many; zero at the end. */
    int next(int most) {
        int found = 0;
        while (found == 0 && rank < endRank) {
            int reach = Math.min(endRank, rank + 8 * most);
            for (LayerCursor layer : layers) {
                reach = layer.enter(rank, reach);
            }
            while (rank < reach && (found == 0 || most - found > LITTLE_ROOM)) {
                found += take(Math.min(reach - rank, most - found), found);
            }
        }
        return found;
    }

    private int take(int count, int firstRow) {
        Arrays.fill(marks, 0);
        layers.forEach(layer -> layer.count(rank, count, marks));
        int kept = 0;
        for (int offset = 0; offset < count; offset++) {
            int mark = marks[offset];
            marks[kept] = offset;
            ranks[firstRow + kept] = rank + offset;
            kept += -mark >>> 31;
        }
        for (LayerCursor layer : layers) {
            layer.keep(rank, marks, kept);
        }
        rank += count;
        return kept;
    }
}
