"""Polars by hand, with one query a snapshot."""

from datetime import date, timedelta
from pathlib import Path

import polars as pl

from peers.task import Feature, Task, file_in, given, partition, replace_partition, snapshot

TYPES: dict[str, pl.DataType] = {
    "string": pl.String(),
    "bigint": pl.Int64(),
    "double": pl.Float64(),
    "decimal(18,2)": pl.Decimal(18, 2),
    "timestamp": pl.Datetime("us"),
}


def write(rows: pl.LazyFrame, file: Path) -> None:
    rows.sink_parquet(file, compression="zstd", compression_level=1)


def upsert(task: Task) -> None:
    """Looks for a key only on the day of its new row, where Subak looks on every day."""
    source, key = task.source, list(task.source.key)
    schema = {name: TYPES[kind] for name, kind in source.columns.items()}
    delivered = pl.read_csv(task.delivery, schema=schema).unique(key, keep="last")
    for (day,), new in delivered.group_by(pl.col(source.time).dt.date()):
        rows = new.lazy()
        if partition(day).exists():
            old = pl.scan_parquet(partition(day) / "*", hive_partitioning=False)
            rows = pl.concat([old.join(rows, on=key, how="anti"), rows])
        write(rows, Path("new.parquet"))
        replace_partition(day, Path("new.parquet"))


def aggregate(task: Task, feature: Feature, day: date) -> pl.Expr:
    inside = pl.col("event_date") > day - timedelta(feature.window)
    whole = feature.window == task.longest_window
    value = pl.col(feature.of or "event_date")
    if not whole:
        value = pl.when(inside).then(value)
    return {
        "count": (pl.len() if whole else inside.sum()).cast(pl.Int64),
        "sum": value.sum(),
        "avg": value.mean(),
        "min": value.min(),
        "max": value.max(),
        "stddev": value.std(),
        "days_since_last": (pl.lit(day) - value.max()).dt.total_days(),
    }[feature.agg].alias(feature.column)


def finished(task: Task, feature: Feature) -> pl.Expr:
    if parts := task.sum_and_count(feature):
        return (pl.col(parts[0]).cast(pl.Float64) / pl.col(parts[1])).fill_nan(None).alias(feature.column)
    return pl.col(feature.column)


def query(task: Task, day: date) -> pl.LazyFrame:
    entity = task.source.entity
    return (
        pl.scan_parquet(task.event_files(day, day), hive_partitioning=True)
        .group_by(entity)
        .agg(aggregate(task, each, day) for each in task.features if not task.sum_and_count(each))
        .sort(entity)
        .select(entity, *(finished(task, each) for each in task.features))
    )


def main(task: Task) -> None:
    if task.action == "day":
        upsert(task)
    for day in task.days:
        write(query(task, day), file_in(snapshot(day)))


if __name__ == "__main__":
    main(given())
