"""Airflow DAGs in several zones, whose command reports its arguments: these runs are about dates alone."""

import os
from pathlib import Path

import pendulum

from subak_airflow import subak_dags
from subak_airflow.runners.local import LocalRunner

runner = LocalRunner(executable=str(Path(__file__).with_name("report-arguments")))
projects = Path(os.environ["AIRFLOW_HOME"], "projects")

for name in ("utc", "jakarta", "los_angeles"):
    subak_dags(projects / name, runner=runner)

# Has the scheduler itself make the runs around the spring clock change.
spring = {
    "start_date": pendulum.datetime(2026, 3, 7, tz="America/Los_Angeles"),
    "end_date": pendulum.datetime(2026, 3, 10, tz="America/Los_Angeles"),
}
daily = subak_dags(projects / "spring", runner=runner, default_args=spring).daily
daily.catchup, daily.start_date, daily.end_date = True, spring["start_date"], spring["end_date"]
