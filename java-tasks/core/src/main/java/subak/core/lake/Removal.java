package subak.core.lake;

import java.util.List;

/**
 * The files that {@code vacuum} is deleting. A file leaves the list only when it is gone, so a file that is there and
 * is not listed is safe to commit.
 *
 * @param manifest the manifest that last added to the list
 */
public record Removal(long manifest, List<String> files) implements Row {
    public static final String NAME = "vacuum";

    public static Removal of(Manifest manifest) {
        return manifest.row(Table.REMOVALS, NAME).orElse(new Removal(0, List.of()));
    }
}
