package subak.core.lake;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import subak.core.project.Window;

/**
 * What a reader needs to know of the definition that a snapshot was computed under.
 *
 * @param columns the columns of a snapshot's file, the entity's first
 * @param text the set's part of the project file, as JSON
 */
public record Definition(
        String source,
        List<String> entity,
        List<Output> columns,
        Window window,
        List<String> lookups,
        ZoneId zone,
        String text)
        implements Row {

    /** A column, with its type as DuckDB spells it, and whether an entity with no events has zero there or null. */
    public record Output(String name, String type, boolean zeroWhenEmpty) {}

    /** The DuckDB type of each column, in order. */
    public Map<String, String> types() {
        Map<String, String> types = new LinkedHashMap<>();
        columns.forEach(column -> types.put(column.name(), column.type()));
        return types;
    }

    public List<Output> entityColumns() {
        return columns.subList(0, entity.size());
    }

    /** The columns apart from the entity's. */
    public List<Output> features() {
        return columns.subList(entity.size(), columns.size());
    }
}
