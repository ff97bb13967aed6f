package subak.engine.bind;

import java.util.List;
import java.util.Map;
import subak.core.lake.Definition;
import subak.core.project.DataType;
import subak.core.project.FeatureSet;
import subak.core.project.Lookup;

/**
 * A feature set whose expressions are known to bind, with the types that they turned out to have.
 *
 * @param operands the type that each feature's {@code of} is taken as
 * @param columns those of a snapshot's file: the entity, the features or the query's columns, then the derived ones
 * @param looksAcrossRows whether a derived column has a window function, and so needs the whole snapshot at once
 * @param hasSubquery whether any expression has one, which DuckDB runs as a join that may reorder rows
 */
public record BoundSet(
        FeatureSet set,
        Map<String, DataType> operands,
        List<Definition.Output> columns,
        boolean looksAcrossRows,
        boolean hasSubquery) {

    public Definition definition() {
        return new Definition(
                set.source().name(),
                set.entity(),
                columns,
                set.window(),
                set.joins().stream().map(Lookup::name).toList(),
                set.source().dayZone(),
                set.text());
    }

    /** The DuckDB type of each column, in order. */
    public Map<String, String> types() {
        return definition().types();
    }
}
