package subak.compute.sweep;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import subak.compute.fold.Cells;
import subak.compute.values.Dictionary;
import subak.compute.values.Saved;

/**
 * For the window {@code all}: each entity's events before some day, folded onto one cell. Folds run oldest first, so a
 * result is the same to the bit wherever that day falls.
 */
final class History {
    private final Dictionary entities;
    private final Domains domains;
    private final List<Cells> cells;
    private long withoutEntity;

    /** It is filled before any other tile is loaded, so it has a cell for each entity known until then. */
    History(Dictionary entities, Domains domains) {
        this.entities = entities;
        this.domains = domains;
        this.cells = domains.newCells(0);
    }

    void add(LooseTiles tiles, long eventsWithoutEntity) {
        withoutEntity += eventsWithoutEntity;
        for (int measure = 0; measure < cells.size(); measure++) {
            cells.get(measure).reserve(entities.size());
            Indexes.scatter(tiles.cells()[measure], tiles.entities(), cells.get(measure));
        }
    }

    long withoutEntity() {
        return withoutEntity;
    }

    long bytes() {
        return cells.stream().mapToLong(Cells::bytes).sum();
    }

    /** Ends it, as one tile for each entity on this day. */
    LooseTiles asTiles(LocalDate day) {
        for (Cells column : cells) {
            column.resize(entities.size());
            column.seal();
        }
        int[] days = new int[entities.size()];
        Arrays.fill(days, (int) day.toEpochDay());
        return new LooseTiles(IntStream.range(0, entities.size()).toArray(), days, cells.toArray(Cells[]::new));
    }

    /** Call after {@link #asTiles}. */
    void save(Saved.Writer out) {
        out.number(withoutEntity);
        entities.save(out);
        domains.all().forEach(domain -> domain.save(out));
        cells.forEach(column -> column.save(out));
    }

    void restore(Saved.Reader in) {
        withoutEntity = in.number();
        entities.restore(in);
        domains.all().forEach(domain -> domain.restore(in));
        cells.forEach(column -> column.restore(in));
    }
}
