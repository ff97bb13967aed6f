package subak.compute.sweep;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import subak.compute.fold.Cells;

/**
 * For the window {@code all}: each entity's events up to some day, folded onto one cell. Folds run oldest first, so a
 * result is the same to the bit wherever that day falls.
 */
final class History {
    private final Domains domains;
    private final List<Cells> cells;
    /** History is read first, so its entities are those with the lowest numbers. */
    private int entities;

    History(Domains domains) {
        this.domains = domains;
        this.cells = domains.newCells(0);
    }

    void add(LooseTiles tiles, int knownEntities) {
        entities = knownEntities;
        for (int measure = 0; measure < cells.size(); measure++) {
            cells.get(measure).reserve(entities);
            tiles.scatter(measure, cells.get(measure), domains.newCells(measure, 0));
        }
    }

    /** With what its tiles will take. */
    long bytes() {
        return 2 * cells.stream().mapToLong(Cells::bytes).sum();
    }

    /** Ends it, as one tile on this day for each entity that it has seen. */
    LooseTiles asTiles(LocalDate day) {
        int[] days = new int[entities];
        Arrays.fill(days, (int) day.toEpochDay());
        cells.forEach(Cells::seal);
        LooseTiles tiles = new LooseTiles(days, cells);
        Arrays.setAll(tiles.owners(), entity -> entity);
        return tiles;
    }
}
