"""The limit of a backfill: writes a finished snapshot from memory once for each day, and does nothing else."""

import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import duckdb

from peers.sql import PARQUET
from peers.task import Task, file_in, given, snapshot


def write(day: date) -> None:
    duckdb.cursor().execute(f"COPY finished TO '{file_in(Path('written', str(day)))}' ({PARQUET})")


def main(task: Task) -> None:
    middle = snapshot(task.days[len(task.days) // 2])
    duckdb.execute(f"CREATE TABLE finished AS FROM read_parquet('{middle}/*', hive_partitioning = false)")
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(write, task.days))


if __name__ == "__main__":
    main(given())
