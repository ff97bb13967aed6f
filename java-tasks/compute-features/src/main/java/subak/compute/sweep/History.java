package subak.compute.sweep;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import subak.compute.fold.Cells;
import subak.compute.values.Dictionary;

/**
 * For the window {@code all}: each entity's events up to some day, folded onto one cell. Folds run oldest first, so a
 * result is the same to the bit wherever that day falls.
 */
final class History {
    private final Dictionary entities;
    private final List<Cells> cells;
    private final BitSet seen = new BitSet();

    History(Dictionary entities, Domains domains) {
        this.entities = entities;
        this.cells = domains.newCells(0);
    }

    void add(LooseTiles tiles) {
        for (int entity : tiles.entities()) {
            if (entity != LooseTiles.LEFT_OUT) {
                seen.set(entity);
            }
        }
        for (int measure = 0; measure < cells.size(); measure++) {
            cells.get(measure).reserve(entities.size());
            tiles.cells().scatter(measure, tiles.entities(), cells.get(measure));
        }
    }

    long bytes() {
        return cells.stream().mapToLong(Cells::bytes).sum();
    }

    /** Ends it, as one tile on this day for each entity that it has seen. */
    LooseTiles asTiles(LocalDate day) {
        int[] owners = new int[seen.length()];
        Arrays.setAll(owners, entity -> seen.get(entity) ? entity : LooseTiles.LEFT_OUT);
        int[] days = new int[owners.length];
        Arrays.fill(days, (int) day.toEpochDay());
        for (Cells column : cells) {
            column.resize(owners.length);
            column.seal();
        }
        return LooseTiles.of(owners, days, cells);
    }
}
