package subak.cli.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the rows of one table as they come. */
interface Printer {
    void row(List<@Nullable String> cells);

    void finish();
}
