"""The three DAGs of a project."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import pendulum
from airflow.providers.common.compat.sdk import DAG, Context, Param
from airflow.timetables.interval import CronDataIntervalTimetable

from subak_airflow.credentials import Credential
from subak_airflow.graph import Graph
from subak_airflow.project import read_project
from subak_airflow.runners import Runner, runner_named

_RETRIES = {
    "retries": 4,
    "retry_delay": timedelta(minutes=1),
    "retry_exponential_backoff": True,
    "max_retry_delay": timedelta(minutes=30),
}

_DAILY_HELP = """\
Takes new deliveries, then computes, validates and publishes one day's snapshots,
and any older ones that late data has made stale.

A run is for the local day of its logical date, or for `day` if you give one.
With neither, it is for yesterday. Running a day again is always safe.
"""
_BACKFILL_HELP = """\
Fills every day from `from` to `to` and publishes them together. Much faster than one run a day.

A range longer than `block_days` is computed in blocks, on as many workers as are free.
"""
_MONITOR_HELP = "Fails when a source's newest event is older than its `freshness.error_after`."


class SubakDags(NamedTuple):
    daily: DAG
    backfill: DAG
    monitor: DAG


def subak_dags(
    project_folder: str | os.PathLike[str],
    *,
    runner: str | Runner = "docker",
    credentials: Iterable[str] = (),
    on_failure: Callable[[Context], None] | None = None,
    default_args: Mapping[str, Any] | None = None,
) -> SubakDags:
    """
    Build a project's DAGs.

    :param runner: "docker", "kubernetes" or "local", set up from the environment; or a runner object
    :param credentials: entries such as "DB_PASSWORD=shop_db.password", read from Airflow connections
    :param on_failure: called when a task has failed for good; `context["exception"]` holds the reason
    :param default_args: Airflow's arguments for every task, such as `retries`, `pool` or `queue`
    """
    project = read_project(Path(project_folder).absolute())
    graph = Graph(
        project,
        runner_named(runner) if isinstance(runner, str) else runner,
        tuple(map(Credential.parse, credentials)),
    )

    def dag(kind: str, summary: str, **arguments: Any) -> DAG:
        return DAG(
            dag_id=f"{project.name}_{kind}",
            description=f"{summary}. {project.description}".strip(),
            # Airflow backfills nothing before this date, and takes the DAG's zone from it.
            start_date=pendulum.datetime(1971, 1, 1, tz=project.zone),
            catchup=False,
            default_args={"owner": "subak", **_RETRIES, "on_failure_callback": on_failure, **(default_args or {})},
            tags=sorted({"subak", project.name}),
            **arguments,
        )

    day = Param(None, type=["null", "string"], format="date", title="Day", description="Leave empty for yesterday.")
    with dag(
        "daily",
        "Publishes each day's features, and restates what late data changed",
        # Under a plain cron schedule, Airflow 3 would date a run with the day that has just begun.
        schedule=CronDataIntervalTimetable(project.schedule, project.zone),
        params={"day": day},
        doc_md=_DAILY_HELP,
    ) as daily:
        graph.daily()

    with dag(
        "backfill",
        "Fills a range of days in one sweep",
        schedule=None,
        params={
            "from": Param(type="string", format="date", title="First day"),
            "to": Param(type="string", format="date", title="Last day"),
            "block_days": Param(92, type="integer", minimum=1, title="Days for each worker"),
        },
        doc_md=_BACKFILL_HELP,
    ) as backfill:
        graph.backfill()

    with dag("monitor", "Checks freshness", schedule="@hourly", max_active_runs=1, doc_md=_MONITOR_HELP) as monitor:
        graph.monitor()

    return SubakDags(daily, backfill, monitor)
