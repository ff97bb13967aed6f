package subak.cli.report;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import subak.core.Exit;
import subak.core.Failure;

/**
 * One card on the page, with any of a chart, a table, a calendar and trends. A table under a chart is folded away.
 *
 * @param note what it shows, and of which sample
 */
record Panel(
        String title,
        String note,
        @Nullable Bars chart,
        @Nullable Grid table,
        @Nullable SnapshotCalendar calendar,
        List<Trend> trends) {
    static Panel note(String title, String note) {
        return new Panel(title, note, null, null, null, List.of());
    }

    static Panel table(String title, String note, Grid table) {
        return new Panel(title, note, null, table.lines().isEmpty() ? null : table, null, List.of());
    }

    static Panel chart(String title, String note, Bars chart, Grid values) {
        return new Panel(title, note, chart, values, null, List.of());
    }

    /** A damaged file is when the rest of the page is needed most. */
    static Panel orFailure(String title, Function<String, Panel> make) {
        try {
            return make.apply(title);
        } catch (Failure | UncheckedIOException e) {
            Failure failure = Failure.of(e);
            if (failure.exit() == Exit.BUG) {
                throw failure;
            }
            return note(title, "This cannot be shown: " + failure.getMessage());
        }
    }
}
