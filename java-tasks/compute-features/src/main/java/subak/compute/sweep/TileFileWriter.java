package subak.compute.sweep;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import subak.compute.fold.Cells;
import subak.compute.fold.Runs;
import subak.compute.values.Saved;
import subak.compute.values.Tuples;
import subak.core.Json;
import subak.core.project.Window;
import subak.engine.Feed;

/** Writes a {@link TileFile} from the layers, in one pass over their entities. */
final class TileFileWriter {
    private static final int BUFFER = 1 << 16;
    private static final int ENTITIES_PER_STEP = 256;
    /** Each snapshot unpacks every block, which is quickest while one stays in the processor's cache. */
    private static final int CELLS_PER_BLOCK = 1 << 18;

    private final Tiles tiles;
    private final Saved.Writer out;
    private final int fullBlock;
    private final Tuples entities;
    private final IntArrayList starts = IntArrayList.from(0);
    private final IntArrayList days = new IntArrayList();
    private final IntArrayList from = new IntArrayList();
    private final IntArrayList to = new IntArrayList();
    private final IntArrayList into = new IntArrayList();
    private final List<Cells> cells;

    private TileFileWriter(Tiles tiles, Saved.Writer out) {
        this.tiles = tiles;
        this.out = out;
        entities = tiles.entities().emptyLike(tiles.entities().size());
        cells = tiles.domains().newCells(0);
        fullBlock = Math.max(8 * Feed.CHUNK, CELLS_PER_BLOCK / cells.size());
    }

    static void write(Path file, TileCache.Contents contents, EntityRange range, Tiles tiles) throws IOException {
        CRC32C checksum = new CRC32C();
        try (OutputStream stream =
                new BufferedOutputStream(new CheckedOutputStream(Files.newOutputStream(file), checksum), BUFFER)) {
            Saved.Writer out = new Saved.Writer(stream);
            TileFileWriter writer = new TileFileWriter(tiles, out);
            IntArrayList blockEnds = new IntArrayList();
            LongArrayList offsets = LongArrayList.from(0);
            Walk walk = walk(contents, tiles);
            for (int rows = 1; rows > 0; ) {
                rows = walk.next(ENTITIES_PER_STEP);
                writer.add(walk, rows, (int) contents.after().toEpochDay());
                if (writer.days.size() >= writer.fullBlock || (rows == 0 && !writer.days.isEmpty())) {
                    blockEnds.add(writer.endBlock());
                    stream.flush();
                    offsets.add(Files.size(file));
                }
            }
            out.text(Json.text(contents));
            range.save(out);
            out.ints(blockEnds.toArray());
            out.longs(offsets.buffer, offsets.size());
            out.ints(writer.starts.toArray());
            writer.entities.save(out);
            tiles.domains().all().forEach(domain -> domain.save(out));
            out.number(offsets.get(offsets.size() - 1));
            stream.flush();
            out.number(checksum.getValue());
        }
    }

    /** The first window has the days that keep their own tiles. What the last has beyond them becomes history. */
    private static Walk walk(TileCache.Contents contents, Tiles tiles) {
        Window own = new Window((int) ChronoUnit.DAYS.between(contents.after(), contents.last()));
        return new Walk(
                tiles,
                List.of(own, contents.history() == null ? own : Window.ALL),
                contents.last(),
                0,
                tiles.entities().size());
    }

    private void add(Walk walk, int rows, int historyDay) {
        int[] historyCells = new int[rows];
        int[] nextCells = new int[rows];
        for (int row = 0; row < rows; row++) {
            int old = 0;
            int own = 0;
            for (LayerCursor layer : walk.layers) {
                old += layer.runs.from[0][row] - layer.runs.from[1][row];
                own += layer.runs.to[row] - layer.runs.from[0][row];
            }
            historyCells[row] = days.size();
            if (old > 0) {
                days.add(historyDay);
            }
            nextCells[row] = days.size();
            days.resize(days.size() + own);
            entities.append(tiles.entities(), walk.ranks[row]);
            starts.add(starts.get(starts.size() - 1) + days.size() - historyCells[row]);
        }
        for (int index = 0; rows > 0 && index < walk.layers.size(); index++) {
            copy(walk.layers.get(index), historyCells, nextCells);
        }
    }

    private void copy(LayerCursor layer, int[] historyCells, int[] nextCells) {
        Runs runs = layer.runs;
        int[] itsDays = layer.block().days();
        from.elementsCount = 0;
        to.elementsCount = 0;
        into.elementsCount = 0;
        for (int row = 0; row < runs.count; row++) {
            if (runs.from[1][row] < runs.from[0][row]) {
                move(runs.from[1][row], runs.from[0][row], historyCells[row]);
            }
            for (int tile = runs.from[0][row]; tile < runs.to[row]; tile++) {
                days.set(nextCells[row], itsDays[tile]);
                move(tile, tile + 1, nextCells[row]++);
            }
        }
        for (int measure = 0; measure < cells.size(); measure++) {
            cells.get(measure).reserve(days.size());
            cells.get(measure)
                    .fold(layer.block().cells().get(measure), from.buffer, to.buffer, into.buffer, into.size());
        }
    }

    private void move(int first, int end, int cell) {
        from.add(first);
        to.add(end);
        into.add(cell);
    }

    /** Gives the number of tiles so far. */
    private int endBlock() {
        out.ints(days.toArray());
        for (Cells column : cells) {
            column.reserve(days.size() + 1);
            column.seal();
            column.save(out, days.size() + 1);
            column.clear();
        }
        days.clear();
        return starts.get(starts.size() - 1);
    }
}
