"""DuckDB by hand, with one query a snapshot. With the argument `sorted`, over a table loaded once in entity order."""

import sys
from pathlib import Path

import duckdb

from peers.sql import EVENT_PARQUET, PARQUET, events_in, snapshot_query
from peers.task import (
    EVENTS,
    FEATURES,
    LABELS,
    TRAINING_SET,
    Task,
    file_in,
    given,
    partition,
    replace_partition,
    snapshot,
)


def read_latest(task: Task, files: str) -> None:
    """Types the files into the table `delivered`, and keeps the last row of each key."""
    source, key = task.source, ", ".join(task.source.key)
    rows = f"read_csv('{files}', header = true, auto_detect = false, columns = {source.columns})"
    if files.endswith(".parquet"):
        rows = f"read_parquet('{files}')"
    typed = ", ".join(f"CAST({name} AS {kind}) AS {name}" for name, kind in source.columns.items())
    duckdb.execute(f"""
        CREATE TABLE delivered AS SELECT {typed}, CAST({source.time} AS DATE) AS event_date FROM {rows};
        DELETE FROM delivered WHERE rowid IN (
            SELECT delivered.rowid FROM delivered
            JOIN (SELECT {key}, max(rowid) AS latest FROM delivered GROUP BY ALL HAVING count(*) > 1) USING ({key})
            WHERE delivered.rowid < latest)""")


def load(task: Task) -> None:
    read_latest(task, task.delivery)
    EVENTS.parent.mkdir(parents=True)
    duckdb.execute(f"COPY delivered TO '{EVENTS}' ({EVENT_PARQUET}, PARTITION_BY event_date)")


def upsert(task: Task) -> None:
    """Looks for a key only on the day of its new row, where Subak looks on every day."""
    read_latest(task, task.delivery)
    for (day,) in duckdb.execute("SELECT DISTINCT event_date FROM delivered").fetchall():
        rows = f"SELECT * EXCLUDE event_date FROM delivered WHERE event_date = DATE '{day}'"
        if partition(day).exists():
            old = f"read_parquet('{partition(day)}/*', hive_partitioning = false)"
            rows = f"FROM {old} ANTI JOIN ({rows}) USING ({', '.join(task.source.key)}) UNION ALL {rows}"
        duckdb.execute(f"COPY ({rows}) TO 'new.parquet' ({EVENT_PARQUET})")
        replace_partition(day, Path("new.parquet"))


def compute(task: Task, presorted: bool) -> None:
    if presorted:
        columns = dict.fromkeys([task.source.entity, "event_date", *(each.of for each in task.features if each.of)])
        events = events_in(task.event_files(task.days[0], task.days[-1]))
        duckdb.execute(f"CREATE TABLE events AS SELECT {', '.join(columns)} FROM {events} ORDER BY 1")
    for day in task.days:
        query = snapshot_query(task, day, "events" if presorted else events_in(task.event_files(day, day)))
        duckdb.execute(f"COPY ({query}) TO '{file_in(snapshot(day))}' ({PARQUET})")


def training_set(task: Task) -> None:
    columns = ", ".join(
        f"{f'coalesce({each.column}, 0)' if each.starts_at_zero else each.column} AS {each.training_column}"
        for each in task.features
    )
    duckdb.execute(f"""
        COPY (
            SELECT labels.*, {columns}
            FROM '{LABELS}' labels LEFT JOIN read_parquet('{FEATURES}/*/*.parquet', hive_partitioning = true) snapshots
            ON labels.{task.source.entity} = snapshots.{task.source.entity}
                AND CAST(label_ts AS DATE) - 1 = snapshot_date
            ORDER BY label_id
        ) TO '{TRAINING_SET}' ({PARQUET})""")


def main(task: Task) -> None:
    duckdb.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
    if task.action == "load":
        load(task)
    elif task.action == "training-set":
        training_set(task)
    else:
        if task.action == "day":
            upsert(task)
        compute(task, presorted="sorted" in sys.argv)


if __name__ == "__main__":
    main(given())
