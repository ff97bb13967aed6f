package subak.cli.sweep;

import subak.core.project.Aggregation;

/** Each aggregation's naive twin: plain SQL over the raw events of one window. */
final class NaiveSql {
    private NaiveSql() {}

    /** In a query grouped by entity, where {@code today} is the snapshot's day and {@code position} orders the events. */
    static String of(Aggregation aggregation, String value, String condition) {
        String sql = switch (aggregation) {
            case COUNT -> "count(@) #";
            case COUNT_DISTINCT -> "count(DISTINCT @) #";
            case ACTIVE_DAYS -> "count(DISTINCT day) #";
            case SUM -> "coalesce(sum(@) #, 0)";
            case AVG -> "avg(@) #";
            case STDDEV -> "stddev_samp(@) #";
            case VARIANCE -> "var_samp(@) #";
            case SKEWNESS -> "CASE WHEN count(DISTINCT @) # > 1 THEN skewness(@) # END";
            case KURTOSIS -> "CASE WHEN count(DISTINCT @) # > 1 THEN kurtosis(@) # END";
            case MIN -> "min(@) #";
            case MAX -> "max(@) #";
            case MODE ->
                "list_sort([{'rarity': -e.value::INT, 'it': e.key} FOR e IN map_entries(histogram(@) #)])[1].it";
            case FIRST -> "first(@ ORDER BY position) #";
            case LAST -> "last(@ ORDER BY position) #";
            case DAYS_SINCE_FIRST -> "today - min(day) #";
            case DAYS_SINCE_LAST -> "today - max(day) #";
            case MEDIAN -> "median(@::DOUBLE) #";
            case PERCENTILE -> "quantile_cont(@::DOUBLE, 0.9) #";
            case FIRST_K -> "(list(@ ORDER BY position) #)[:3]";
            case LAST_K -> "(list(@ ORDER BY position DESC) #)[:3]";
            case TOP_K -> "(list(@ ORDER BY @ DESC) #)[:3]";
            case BOTTOM_K -> "(list(@ ORDER BY @) #)[:3]";
            case HISTOGRAM -> "histogram(@) #";
        };
        return sql.replace("#", "FILTER (WHERE @ IS NOT NULL AND " + condition + ")")
                .replace("@", value);
    }

    /** The keys that a feature needs beside {@code agg}, to match the SQL above. */
    static String parameters(Aggregation aggregation) {
        return aggregation == Aggregation.PERCENTILE
                ? ", p: 0.9"
                : aggregation.name().endsWith("_K") ? ", k: 3" : "";
    }
}
