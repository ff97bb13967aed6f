package subak.cli.training;

import java.util.Map;

/**
 * A label file, loaded into a table of DuckDB.
 *
 * @param table has {@link #ROW}, {@link #TIME}, and each set's span and keys
 * @param columns the file's own, each with its SQL over the table
 */
record Labels(String table, Map<String, String> columns, long rows) {
    /** Unique, and rising in input order. */
    static final String ROW = "label_row";

    static final String TIME = "label_time";
}
