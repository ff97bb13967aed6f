package subak.extract.judge;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import subak.core.project.Allowance;
import subak.core.project.Check;
import subak.core.project.Column;
import subak.core.project.Expression;
import subak.core.project.Lookup;
import subak.core.project.Schema;
import subak.core.project.Source;

/**
 * What makes a row of a source or lookup good.
 *
 * @param identity the key and the sequence, which even a row that only removes its key must have
 */
public record Rules(
        Schema schema,
        List<String> identity,
        @Nullable String time,
        @Nullable Expression where,
        @Nullable Expression deleted) {
    public static Rules of(Source source) {
        return new Rules(
                source.schema(),
                Stream.concat(source.key().stream(), Stream.ofNullable(source.sequenceBy()))
                        .distinct()
                        .toList(),
                source.time(),
                source.where(),
                source.deleted());
    }

    public static Rules of(Lookup lookup) {
        List<Check> checks = new ArrayList<>(lookup.schema().checks());
        checks.add(new Check(
                Check.Kind.UNIQUE,
                "repeated_key",
                null,
                lookup.key(),
                false,
                Allowance.NONE,
                lookup.file().place()));
        return new Rules(new Schema(lookup.schema().columns(), checks), lookup.key(), null, null, null);
    }

    public List<Column> readColumns() {
        return schema.columns().stream().filter(column -> column.sql() == null).toList();
    }

    /** The columns whose values an expression depends on, through computed ones too. */
    Set<String> inputs(@Nullable Expression expression) {
        return expression == null
                ? Set.of()
                : inputs(schema.names().stream().filter(expression::mentions).toList());
    }

    /** These columns, and those that they are computed from. */
    Set<String> inputs(Collection<String> columns) {
        Set<String> all = new LinkedHashSet<>(columns);
        for (int index = schema.columns().size() - 1; index > 0; index--) {
            Column column = schema.columns().get(index);
            if (column.sql() != null && all.contains(column.name())) {
                schema.names().subList(0, index).stream()
                        .filter(column.sql()::mentions)
                        .forEach(all::add);
            }
        }
        return all;
    }
}
