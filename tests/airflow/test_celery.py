"""A sharded backfill on an S3 lake, over Celery workers that share nothing else."""

import json
import subprocess
from contextlib import ExitStack
from datetime import UTC, date, datetime, timedelta

import pytest
import servers
import small_shop
from deployment import ROOT, Airflow

pytestmark = [pytest.mark.postgres, pytest.mark.redis, pytest.mark.s3]

FIRST, LAST = date(2026, 1, 1), date(2026, 1, 12)
DAG_FILE = """\
import os
from datetime import timedelta

from subak_airflow import subak_dags

subak_dags(os.environ["SUBAK_PROJECT"], runner="local", default_args={"retry_delay": timedelta(seconds=1)})
"""


def subak(*arguments, environment=None):
    return subprocess.check_output([ROOT / "subak", *arguments], env=environment, text=True)


def test_a_backfill_survives_losing_a_worker_and_equals_the_unsharded_run(tmp_path, postgres_port):
    orders = [(f"c{n % 53}", FIRST + timedelta(days=n % 12), n) for n in range(3000)]
    whole = small_shop.create(tmp_path / "whole/shop")
    sharded = small_shop.create(tmp_path / "shop", lake="s3://lake/shop", shards="shards: {by: customer, count: 3}")
    for folder in (whole, sharded):
        small_shop.deliver(folder, "orders", orders)
    subak("run", "-p", whole, f"--from={FIRST}", f"--to={LAST}")

    with ExitStack() as stack:
        settings = {
            **stack.enter_context(servers.s3(tmp_path, bucket="lake")),
            "AIRFLOW__CELERY__BROKER_URL": stack.enter_context(servers.redis(tmp_path)),
            "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
            "AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL": "2",
            "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "15",
            "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT_DETECTION_INTERVAL": "2",
            "SUBAK_PROJECT": str(sharded),
            "SUBAK_COMMAND": str(ROOT / "subak"),
        }
        airflow = stack.enter_context(Airflow(3, tmp_path, servers.new_database(postgres_port, "celery"), **settings))
        (airflow.dags / "shop.py").write_text(DAG_FILE)
        (airflow.home / "config").mkdir()
        (airflow.home / "config/worker_name.py").write_text("import os\nname = lambda: os.getenv('WORKER', 'main')\n")
        airflow.environment["AIRFLOW__CORE__HOSTNAME_CALLABLE"] = "worker_name.name"
        airflow.start()
        workers = {name: start_worker(airflow, name) for name in ("one", "two")}

        def parts(state):
            tasks = airflow.tasks("shop_backfill")
            return [task for task in tasks if task.task_id == "customer.compute_parts" and task.state == state]

        def busy_again():
            """A worker that has just begun a part, once both have finished one."""
            just_now = datetime.now(UTC) - timedelta(seconds=1)
            if {task.hostname for task in parts("success")} == set(workers):
                return next((task.hostname for task in parts("running") if task.start_date > just_now), None)

        airflow.unpause("shop_backfill")
        airflow.trigger("shop_backfill", "fill", **{"from": str(FIRST), "to": str(LAST), "block_days": 6})
        victim = servers.eventually(busy_again, "both workers")
        servers.kill_with_children(workers[victim])
        airflow.finished_runs("shop_backfill", 1)

        done = parts("success")
        blocks = ["2026-01-01 to 2026-01-06", "2026-01-07 to 2026-01-12"]
        assert sorted(task.part for task in done) == [f"{block}, shard {n}" for block in blocks for n in range(3)]
        assert any(task.try_number > 1 and task.hostname != victim for task in done), "no part was taken over"
        [result] = airflow.results("shop_backfill", "customer.publish_manifest").values()
        assert [entry["version"] for entry in result["published"]] == [1] * 12

        query = ["query", "select * from customer order by all", "--format=json", "-p"]
        on_s3 = json.loads(subak(*query, sharded, environment=airflow.environment))
        assert on_s3 == json.loads(subak(*query, whole))
        assert len(on_s3) == len(small_shop.spend(whole)) == 53 * 12
        assert not (sharded / "lake").exists()


def start_worker(airflow, name):
    scratch = airflow.home / f"scratch-{name}"
    scratch.mkdir()
    options = ["--skip-serve-logs", "--concurrency=1", f"--celery-hostname={name}", f"--pid={scratch}/pid"]
    return airflow.serve(name, "celery", "worker", *options, WORKER=name, TMPDIR=str(scratch))
