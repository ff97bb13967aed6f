package subak.core.lake;

import java.util.List;
import subak.core.project.Field;

/**
 * A lookup as it was last taken.
 *
 * @param reading the {@link Lookup#reading()} that it was typed under
 * @param file its columns, sorted by key
 * @param manifest the manifest that last changed its rows
 */
public record LookupData(
        String reading, DataFile raw, DataFile file, List<Field> columns, List<String> key, long manifest)
        implements Row {
    @Override
    public List<DataFile> holds() {
        return List.of(raw, file);
    }
}
