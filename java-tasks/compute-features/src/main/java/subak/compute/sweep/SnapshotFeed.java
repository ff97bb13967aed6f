package subak.compute.sweep;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import subak.compute.aggregate.Recipe;
import subak.compute.aggregate.WindowRows;
import subak.compute.fold.Bags;
import subak.compute.fold.Cells;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;
import subak.core.project.Feature;
import subak.core.project.Field;
import subak.core.project.Window;
import subak.engine.Feed;
import subak.engine.OutVector;

/** The rows of one snapshot for a run of entities, folded from their tiles a chunk at a time as DuckDB pulls them. */
final class SnapshotFeed implements Feed {
    private final Blueprint blueprint;
    private final Tiles tiles;
    private final LocalDate day;
    private final Walk walk;
    private final Slice slice = new Slice();
    /** For each measure, the cells that each of its windows is folded onto. */
    private final List<Map<Integer, Cells>> folded;
    /** For each feature. */
    private final List<Rows> features = new ArrayList<>();

    private int count;

    SnapshotFeed(Blueprint blueprint, Tiles tiles, LocalDate day, int firstRank, int endRank) {
        this.blueprint = blueprint;
        this.tiles = tiles;
        this.day = day;
        List<Window> windows = blueprint.set().features().stream()
                .map(Feature::window)
                .distinct()
                .sorted()
                .toList();
        walk = new Walk(tiles, windows, day, firstRank, endRank);
        folded = blueprint.measures().stream()
                .<Map<Integer, Cells>>map(measure -> new TreeMap<>())
                .toList();
        for (Feature feature : blueprint.set().features()) {
            Recipe recipe = blueprint.recipes().get(features.size());
            Rows rows = new Rows(
                    windows.indexOf(feature.window()),
                    recipe.measures().stream().mapToInt(blueprint::indexOf).toArray());
            for (int measure : rows.measures) {
                if (!(tiles.domains().newCells(measure, 0) instanceof Bags)) {
                    folded.get(measure)
                            .computeIfAbsent(
                                    rows.window,
                                    window -> tiles.domains().newCells(measure, Math.min(CHUNK, endRank - firstRank)));
                }
            }
            features.add(rows);
        }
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
        count = walk.next(CHUNK);
        if (count == 0) {
            return 0;
        }
        int entityColumns = blueprint.entity().size();
        for (int column = 0; column < entityColumns; column++) {
            tiles.entities().write(walk.ranks, count, column, vectors.get(column));
        }
        for (int measure = 0; measure < folded.size(); measure++) {
            fold(measure, folded.get(measure));
        }
        for (int index = 0; index < features.size(); index++) {
            blueprint.recipes().get(index).finish().accept(features.get(index), vectors.get(entityColumns + index));
        }
        return count;
    }

    private void fold(int measure, Map<Integer, Cells> byWindow) {
        byWindow.values().forEach(Cells::clear);
        for (LayerCursor layer : walk.layers) {
            layer.block().cells().get(measure).foldWindows(layer.runs, byWindow);
        }
    }

    private final class Rows implements WindowRows {
        private final int window;
        private final int[] measures;

        Rows(int window, int[] measures) {
            this.window = window;
            this.measures = measures;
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
        public Cells folded(int measure) {
            return requireNonNull(folded.get(measures[measure]).get(window));
        }

        @Override
        public Slice values(int row) {
            slice.clear();
            for (int index = 0; index < walk.layers.size(); index++) {
                LayerCursor layer = walk.layers.get(index);
                ((Bags) layer.block().cells().get(measures[0]))
                        .addTo(slice, layer.runs.from[window][row], layer.runs.to[row]);
            }
            return slice;
        }

        @Override
        public Domain domain() {
            return tiles.domains().of(blueprint.measures().get(measures[0]));
        }
    }
}
