package subak.compute.aggregate;

import java.time.LocalDate;
import subak.compute.fold.Cells;
import subak.compute.fold.Measure;
import subak.compute.fold.Slice;
import subak.compute.values.Domain;

/** One window of the entities in one chunk of a snapshot. */
public interface WindowRows {
    int count();

    LocalDate day();

    /** A cell for each row, with the window's tiles folded onto it. */
    Cells folded(Measure measure);

    /** The values in one row's window, for a measure that keeps them. They last until the next call. */
    Slice values(Measure measure, int row);

    Domain domain(Measure measure);
}
