package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import subak.compute.aggregate.WindowRows;
import subak.compute.fold.Bags;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;
import subak.core.project.Field;
import subak.core.project.Window;
import subak.engine.Feed;
import subak.engine.OutVector;

/** The rows of one snapshot for a run of entities, folded from their tiles a chunk at a time as DuckDB pulls them. */
final class SnapshotFeed implements Feed {
    private final Blueprint blueprint;
    private final Tiles tiles;
    private final LocalDate day;
    private final int endRank;
    private final Slice slice = new Slice();

    /** Shortest first. */
    private final NavigableMap<Window, Rows> windows = new TreeMap<>();

    private final int[] entities = new int[CHUNK];

    /** Where each row's tiles end, which is the same for all windows. */
    private final int[] to = new int[CHUNK];

    private int rank;
    private int count;

    SnapshotFeed(Blueprint blueprint, Tiles tiles, LocalDate day, int firstRank, int endRank) {
        this.blueprint = blueprint;
        this.tiles = tiles;
        this.day = day;
        this.rank = firstRank;
        this.endRank = endRank;
        blueprint.set().features().forEach(feature -> windows.computeIfAbsent(feature.window(), Rows::new));
    }

    @Override
    public List<Field> fields() {
        List<Field> fields = new ArrayList<>(blueprint.entity());
        for (int index = 0; index < blueprint.recipes().size(); index++) {
            fields.add(new Field(
                    blueprint.set().features().get(index).name(),
                    blueprint.recipes().get(index).type()));
        }
        return fields;
    }

    @Override
    public int fill(List<OutVector> vectors) {
        findRows();
        int entityColumns = blueprint.entity().size();
        for (int column = 0; column < entityColumns; column++) {
            OutVector out = vectors.get(column);
            for (int row = 0; row < count; row++) {
                tiles.entities.write(entities[row], column, out, row);
            }
        }
        windows.values().forEach(rows -> rows.done.clear());
        for (int index = 0; index < blueprint.recipes().size(); index++) {
            Rows rows = requireNonNull(
                    windows.get(blueprint.set().features().get(index).window()));
            blueprint.recipes().get(index).finish().accept(rows, vectors.get(entityColumns + index));
        }
        return count;
    }

    /** Takes the next entities that have a tile in the longest window, walking back from each one's newest. */
    private void findRows() {
        Rows[] shortestFirst = windows.values().toArray(Rows[]::new);
        int[] days = tiles.days;
        int today = (int) day.toEpochDay();
        int found = 0;
        for (; rank < endRank && found < CHUNK; rank++) {
            int oldest = tiles.starts[rank];
            int tile = tiles.starts[rank + 1];
            while (tile > oldest && days[tile - 1] > today) {
                tile--;
            }
            to[found] = tile;
            for (Rows window : shortestFirst) {
                while (tile > oldest && days[tile - 1] >= window.firstDay) {
                    tile--;
                }
                window.from[found] = tile;
            }
            entities[found] = tiles.order[rank];
            found += tile < to[found] ? 1 : 0;
        }
        count = found;
    }

    private final class Rows implements WindowRows {
        private final int firstDay;
        private final int[] from = new int[CHUNK];
        private final Map<Measure, Cells> folded = new HashMap<>();
        private final Set<Cells> done = new HashSet<>();

        /** Finding a measure's tiles for each row would cost more than most rows' values do. */
        private @Nullable Measure lastAsked;

        private @Nullable Bags lastBags;

        Rows(Window window) {
            firstDay = (int) window.firstDay(day).toEpochDay();
        }

        @Override
        public int count() {
            return count;
        }

        @Override
        public LocalDate day() {
            return day;
        }

        @Override
        public Cells folded(Measure measure) {
            Cells cells = folded.computeIfAbsent(
                    measure, m -> measure.newCells(domain(measure), Math.min(CHUNK, tiles.order.length)));
            if (done.add(cells)) {
                cells.clear();
                cells.fold(tiles.cells(measure), from, to, Indexes.EACH, count);
            }
            return cells;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public Slice values(Measure measure, int row) {
            if (measure != lastAsked || lastBags == null) {
                lastAsked = measure;
                lastBags = (Bags) tiles.cells(measure);
            }
            lastBags.load(from[row], to[row], slice);
            return slice;
        }

        @Override
        public Domain domain(Measure measure) {
            return tiles.domains.of(measure);
        }
    }
}
