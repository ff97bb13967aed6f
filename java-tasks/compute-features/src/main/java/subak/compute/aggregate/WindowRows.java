package subak.compute.aggregate;

import java.time.LocalDate;
import subak.compute.fold.Cells;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;

/** One feature's window of the entities in one chunk of a snapshot. */
public interface WindowRows {
    int count();

    LocalDate day();

    /** For one of the recipe's measures, by its place there: a cell for each row, with the window's tiles folded onto it. */
    Cells folded(int measure);

    /** The values in one row's window, if the recipe's measure keeps them. They last until the next call. */
    Slice values(int row);

    /** That of the recipe's first measure. */
    Domain domain();
}
