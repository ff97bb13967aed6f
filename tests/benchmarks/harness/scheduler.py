"""Starts Subak from a real Airflow scheduler on PostgreSQL, as the DAG tests deploy it, with one container a task."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import servers
from deployment import Airflow

from harness.measuring import Failed, Sample
from harness.routes import Images
from harness.steps import SubakCall

_DAG_FILE = """\
from airflow.timetables.simple import NullTimetable
from docker.types import Mount
from subak_airflow import subak_dags
from subak_airflow.runners.docker import DockerRunner

data = Mount({data!r}, {data!r}, type="bind", read_only=True)
runner = DockerRunner(images={prefix!r}, options={{"mounts": [data], "network_mode": "none"}})
daily, backfill, _monitor = subak_dags({folder!r}, runner=runner, default_args={{"retries": 0}})
# Only the benchmark starts runs.
daily.timetable = NullTimetable()
"""


class Scheduler(ExitStack):
    """A run's time is from when it was queued until it ended."""

    def __init__(self, images: Images) -> None:
        super().__init__()
        self.images = images
        self.airflow: Any = None
        self.runs = 0

    def takes(self, call: SubakCall) -> bool:
        return call.arguments[0] == "run" and len(call.arguments) > 1 and not call.memory

    def launch(self, call: SubakCall, folder: Path) -> Sample:
        if self.airflow:
            self.airflow.command("dags", "reserialize")
        else:
            self._start(folder)
        days = [argument for argument in call.arguments[1:] if not argument.startswith("--")]
        dag, names = ("shop_daily", ["day"]) if len(days) == 1 else ("shop_backfill", ["from", "to"])
        self.runs += 1
        run = f"benchmark-{self.runs}"
        self.airflow.unpause(dag)
        self.airflow.trigger(dag, run, **dict(zip(names, days, strict=True)))
        ended = "select state, end_date - queued_at from dag_run where run_id = %s and end_date is not null"
        [(state, took)] = servers.eventually(lambda: self.airflow.query(ended, run), f"the end of {dag}", 3600)
        if state != "success":
            raise Failed(f"{dag} failed:\n{self.airflow.log(dag)[-3000:]}")
        return Sample(took.total_seconds())

    def _start(self, folder: Path) -> None:
        home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="subak-benchmark-airflow-")))
        database = servers.new_database(self.enter_context(servers.postgres()), "benchmark")
        self.airflow = self.enter_context(Airflow(3, home, database))
        dag_file = _DAG_FILE.format(folder=str(folder), prefix=self.images.prefix, data=str(self.images.data))
        (self.airflow.dags / "benchmark.py").write_text(dag_file)
        self.airflow.start()
