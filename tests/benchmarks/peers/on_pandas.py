"""The usual first script: a DuckDB query over the whole folder for each day, and pandas to hold and save the result."""

import duckdb
import pandas as pd
import pyarrow as pa

from peers.sql import events_in, snapshot_query
from peers.task import EVENTS, Task, file_in, given, snapshot


def main(task: Task) -> None:
    for day in task.days:
        rows = duckdb.execute(snapshot_query(task, day, events_in([f"{EVENTS}/*/*.parquet"])))
        table: pa.Table = rows.to_arrow_table()
        frame = table.to_pandas(types_mapper=pd.ArrowDtype)
        frame.to_parquet(file_in(snapshot(day)), compression="zstd", compression_level=1, use_dictionary=False)


if __name__ == "__main__":
    main(given())
