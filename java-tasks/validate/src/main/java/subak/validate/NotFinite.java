package subak.validate;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Type;
import subak.core.lake.ParquetColumn;
import subak.engine.Sql;

/** Finds NaN and infinity, however deep in lists, maps and structs. */
final class NotFinite {
    private NotFinite() {}

    static boolean isFloating(ParquetColumn leaf) {
        return leaf.element().getType() == Type.DOUBLE || leaf.element().getType() == Type.FLOAT;
    }

    /** True for a row that holds one in this column. */
    static String condition(ParquetColumn column) {
        return within(column, Sql.name(column.name()), 0);
    }

    private static String within(ParquetColumn column, String value, int depth) {
        if (column.leaves().noneMatch(NotFinite::isFloating)) {
            return "false";
        }
        if (column.children().isEmpty()) {
            return "(isfinite(" + value + ") IS FALSE)";
        }
        // Parquet wraps the items of a list or map in one repeated group.
        List<ParquetColumn> items = column.children().get(0).children();
        ConvertedType kind = column.element().getConverted_type();
        if (kind == ConvertedType.LIST) {
            return inList(items.get(0), value, depth);
        }
        if (kind == ConvertedType.MAP) {
            return "(" + inList(items.get(0), "map_keys(" + value + ")", depth) + " OR "
                    + inList(items.get(1), "map_values(" + value + ")", depth) + ")";
        }
        return IntStream.range(0, column.children().size())
                .mapToObj(i ->
                        within(column.children().get(i), "struct_extract_at(" + value + ", " + (i + 1) + ")", depth))
                .collect(joining(" OR ", "(", ")"));
    }

    private static String inList(ParquetColumn item, String list, int depth) {
        String name = "_item_" + depth;
        return "(list_contains(list_transform(" + list + ", lambda " + name + ": " + within(item, name, depth + 1)
                + "), true) IS TRUE)";
    }
}
