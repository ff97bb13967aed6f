package subak.cli.training;

import java.util.function.ToLongFunction;

/** Columns with a row for each label, in input order. */
interface LabelTable {
    /** Gives {@code use} a table of the labels from one place up to another, to read once, and passes on its answer. */
    long over(long first, long end, ToLongFunction<String> use);

    /** A table of DuckDB. */
    static LabelTable of(String table) {
        return (first, end, use) ->
                use.applyAsLong("(FROM " + table + " WHERE rowid >= " + first + " AND rowid < " + end + ")");
    }

    default LabelTable beside(LabelTable other) {
        return (first, end, use) -> over(
                first,
                end,
                left -> other.over(
                        first, end, right -> use.applyAsLong("(FROM " + left + " POSITIONAL JOIN " + right + ")")));
    }
}
