"""The DuckDB SQL of one snapshot, for every peer that runs on DuckDB."""

from datetime import date

from peers.task import Feature, Task

# Subak's codec and level. Events keep their dictionaries, which make them quicker to group.
EVENT_PARQUET = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false"
PARQUET = f"{EVENT_PARQUET}, DICTIONARY_SIZE_LIMIT 0, PARQUET_VERSION v2"

# `{only}` is the window as a FILTER clause. `{inside}` is the value or null, which is quicker where nulls are skipped.
AGGREGATIONS = {
    "count": "count(*){only}",
    "count_distinct": "count(DISTINCT {of}){only}",
    "active_days": "count(DISTINCT event_date){only}",
    "sum": "coalesce(sum({inside}), 0)",
    "avg": "avg({inside})",
    "stddev": "stddev_samp({inside})",
    "variance": "var_samp({inside})",
    "skewness": "skewness({inside})",
    "kurtosis": "kurtosis({inside})",
    "min": "min({inside})",
    "max": "max({inside})",
    "mode": "mode({of} ORDER BY {of}){only}",
    "first": "arg_min({of}, {order}){only}",
    "last": "arg_max({of}, {order}){only}",
    "days_since_first": "{day} - min(event_date){only}",
    "days_since_last": "{day} - max(event_date){only}",
    "median": "median(CAST({of} AS DOUBLE)){only}",
    "percentile": "quantile_cont(CAST({of} AS DOUBLE), 0.9){only}",
    "first_k": "arg_min({of}, {order}, 3){only}",
    "last_k": "arg_max({of}, {order}, 3){only}",
    "top_k": "max({of}, 3){only}",
    "bottom_k": "min({of}, 3){only}",
    "histogram": "histogram({of}){only}",
}


def events_in(files: list[str]) -> str:
    return f"read_parquet({files}, hive_partitioning = true)"


def snapshot_query(task: Task, day: date, events: str) -> str:
    today = f"DATE '{day}'"

    def column(feature: Feature) -> str:
        conditions = [feature.where] if feature.where else []
        if feature.window < task.longest_window:
            conditions.append(f"event_date > {today} - {feature.window}")
        only = f" FILTER ({' AND '.join(conditions)})" if conditions else ""
        order = f"({', '.join((task.source.time, *task.source.key))})"
        inside = f"CASE WHEN {' AND '.join(conditions)} THEN {feature.of} END" if conditions else feature.of
        value = AGGREGATIONS[feature.agg].format(of=feature.of, inside=inside, only=only, day=today, order=order)
        if parts := task.sum_and_count(feature):
            value = "CAST({} AS DOUBLE) / nullif({}, 0)".format(*parts)
        return f"{value} AS {feature.column}"

    return f"""
        SELECT {task.source.entity}, {", ".join(map(column, task.features))}
        FROM {events}
        WHERE event_date > {today} - {task.longest_window} AND event_date <= {today}
        GROUP BY 1 ORDER BY 1"""
