"""dbt-duckdb: one `dbt run` over one model a snapshot."""

import json
import os
import sys
from pathlib import Path

from peers.sql import PARQUET, events_in, snapshot_query
from peers.task import Task, file_in, given, snapshot


def main(task: Task) -> None:
    project = {"name": "benchmark", "profile": "benchmark", "flags": {"send_anonymous_usage_stats": False}}
    output = {"type": "duckdb", "path": ":memory:", "threads": 2}
    Path("dbt_project.yml").write_text(json.dumps(project))
    Path("profiles.yml").write_text(json.dumps({"benchmark": {"target": "local", "outputs": {"local": output}}}))
    Path("models").mkdir()
    for day in task.days:
        # The `external` materialization would first copy each result into a table.
        export = f"COPY (FROM {{{{ this }}}}) TO '{file_in(snapshot(day))}' ({PARQUET})"
        query = snapshot_query(task, day, events_in(task.event_files(day, day)))
        model = f'{{{{ config(materialized="view", post_hook="{export}") }}}}\n{query}'
        Path(f"models/snapshot_{day:%Y%m%d}.sql").write_text(model)
    dbt = str(Path(sys.executable).with_name("dbt"))
    os.execv(dbt, [dbt, "run", "--profiles-dir", ".", "--no-send-anonymous-usage-stats"])


if __name__ == "__main__":
    main(given())
