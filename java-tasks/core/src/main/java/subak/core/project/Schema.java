package subak.core.project;

import java.util.List;
import subak.core.Digest;

/** The declared columns of a source or lookup, and the checks on them. */
public record Schema(List<Column> columns, List<Check> checks) {
    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    public List<Field> fields() {
        return columns.stream().map(Column::field).toList();
    }

    public Column column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    String meaning() {
        return Digest.of(
                columns.stream().map(Column::meaning).toList(),
                checks.stream().map(Check::meaning).toList());
    }
}
