package subak.core.lake;

import java.time.LocalDate;
import java.util.List;

/** The names of the checks that may fail on one day. */
public record Waiver(List<String> checks) implements Row {
    /** The built-in check that can be waived. */
    public static final String FRESHNESS = "freshness";

    /** The built-in checks that cannot. */
    public static final String FINITE = "finite";

    public static final String ONE_ROW_PER_ENTITY = "one_row_per_entity";

    public static List<String> of(Manifest manifest, String featureSet, LocalDate day) {
        return manifest.row(Table.WAIVERS, featureSet, day).map(Waiver::checks).orElse(List.of());
    }
}
