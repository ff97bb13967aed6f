package subak.cli.training;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.SortedMap;
import java.util.stream.IntStream;

/**
 * A label file, loaded into a table of DuckDB in input order, so that {@code rowid} is a label's place in it.
 *
 * @param table has {@link #LINE}, {@link #TIME}, and each set's span and keys
 * @param columns the file's own, each with its SQL over the table
 */
record Labels(String table, Map<String, String> columns, long rows) {
    static final String LINE = "label_line";
    static final String TIME = "label_time";

    /** What queries call a label's {@code rowid}. */
    static final String PLACE = "_label_place";

    /** A query for the labels in some of a set's spans: {@link #PLACE}, their span's {@code part}, and the set's keys. */
    String inSpans(SetFeatures set, SortedMap<Integer, Integer> partOfSpan) {
        int first = partOfSpan.firstKey();
        int last = partOfSpan.lastKey();
        String part = IntStream.rangeClosed(first, last)
                        .mapToObj(span -> String.valueOf(partOfSpan.get(span)))
                        .collect(joining(",", "('[", "]'::INTEGER[])"))
                + "[" + set.spanColumn() + " - " + first + " + 1]";
        return "SELECT rowid AS " + PLACE + ", " + part + " AS part, " + String.join(", ", set.keyColumns()) + " FROM "
                + table + " WHERE " + set.spanColumn() + " BETWEEN " + first + " AND " + last + " AND part IS NOT NULL";
    }
}
