"""Airflow DAGs for projects that go wrong."""

import os
from datetime import timedelta
from pathlib import Path

from subak_airflow import subak_dags
from subak_airflow.runners.local import LocalRunner

projects = Path(os.environ["AIRFLOW_HOME"], "projects")
quick = {"retry_delay": timedelta(seconds=1)}


def record_failure(context):
    with open(projects / context["dag"].dag_id, "a") as file:
        file.write(f"{context['ti'].task_id}: {context['exception']}\n")


subak_dags(projects / "bad", on_failure=record_failure, default_args=quick)
subak_dags(
    projects / "flaky",
    runner=LocalRunner(executable=os.environ["SUBAK_COMMAND"]),
    credentials=["API_TOKEN=orders_api.password", "API_PORT=orders_api.port"],
    on_failure=record_failure,
    default_args=quick,
)
