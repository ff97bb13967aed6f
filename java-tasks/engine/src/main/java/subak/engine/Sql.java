package subak.engine;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import subak.core.project.Field;

/** Puts users' text into SQL as text. */
public final class Sql {
    private Sql() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String names(Collection<String> names) {
        return names.stream().map(Sql::name).collect(joining(", "));
    }

    public static String text(@Nullable String text) {
        if (text == null) {
            return "NULL";
        }
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    public static String date(LocalDate day) {
        return "DATE '" + day + "'";
    }

    public static String timestamp(Instant time) {
        return "TIMESTAMPTZ '" + time + "'";
    }

    /** A file to read. DuckDB takes every such path as a glob. */
    public static String path(Path file) {
        return text(file.toString().replaceAll("[*?\\[]", "[$0]"));
    }

    /** The rows of Parquet files with one schema, in order. Folder names above them add no columns. */
    public static String parquet(List<Path> files) {
        return "read_parquet(" + paths(files) + ", hive_partitioning = false)";
    }

    public static String paths(List<Path> files) {
        return files.stream().map(Sql::path).collect(joining(", ", "[", "]"));
    }

    public static String parquet(Path file) {
        return parquet(List.of(file));
    }

    /** In a query over {@link #parquet}: the value, of those given one for each file, that goes with the row's file. */
    public static String byFile(List<String> values, String type) {
        return new HashSet<>(values).size() == 1
                ? "CAST(" + values.get(0) + " AS " + type + ")"
                : "CAST([" + String.join(", ", values) + "] AS " + type + "[])[file_index::BIGINT + 1]";
    }

    /** A table with these columns, given as name and DuckDB type, and no rows. */
    public static String empty(Map<String, String> columns) {
        return columns.entrySet().stream()
                .map(column -> "CAST(NULL AS " + column.getValue() + ") AS " + name(column.getKey()))
                .collect(joining(", ", "(SELECT ", " WHERE false)"));
    }

    /**
     * The same rows in the same order, for a file that other tools read among its siblings. DuckDB would mark a column that
     * happens to have no nulls as required, and pyarrow takes the first file's word for the whole folder.
     */
    public static String nullable(String query) {
        return "SELECT TRY(COLUMNS(*)) FROM (" + query + ")";
    }

    public static Map<String, String> types(List<Field> fields) {
        Map<String, String> types = new LinkedHashMap<>();
        fields.forEach(field -> types.put(field.name(), field.type().sql()));
        return types;
    }

    /** A condition that holds where all of them do. */
    public static String all(List<String> conditions) {
        return conditions.isEmpty() ? "true" : "(" + String.join(" AND ", conditions) + ")";
    }
}
