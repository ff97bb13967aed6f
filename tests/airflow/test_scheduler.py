"""The DAGs under real schedulers. The scenarios share one for each version of Airflow, which takes long to start."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import pytest
import small_shop
from deployment import ROOT, Airflow
from servers import eventually, free_port, new_database

pytestmark = [pytest.mark.postgres, pytest.mark.docker]

JAKARTA = ZoneInfo("Asia/Jakarta")
ZONES = {"utc": "UTC", "jakarta": "Asia/Jakarta", "los_angeles": "America/Los_Angeles"}
TOKEN = "s3cret-of-the-orders-api"
API = 'http: {url: "http://127.0.0.1:${API_PORT}/orders", headers: {Authorization: "${API_TOKEN}"}, records: orders}'


@pytest.fixture(scope="module", params=[3, 2], ids=["airflow3", "airflow2"])
def airflow(request, tmp_path_factory, postgres_port, images):
    home = tmp_path_factory.mktemp(f"airflow{request.param}-")
    projects = home / "projects"
    small_shop.create(projects / "shop")
    small_shop.create(projects / "bad")
    small_shop.create(projects / "flaky", origin=API, shards="shards: {by: customer, count: 2}")
    for name, zone in (ZONES | {"spring": "America/Los_Angeles", "broken": "Asia/Jakata"}).items():
        (projects / name).mkdir()
        # An hour at which the UTC date differs: Jakarta's morning, and Los Angeles's evening.
        schedule = "0 20 * * *" if zone.startswith("America") else "0 6 * * *"
        text = f"name: {name}\ntimezone: {zone}\nschedule: {schedule}\nsources: {{orders: {{}}}}\n"
        (projects / name / "subak.yml").write_text(text)

    settings = {
        "SUBAK_PROJECT": str(projects / "shop"),
        "SUBAK_IMAGES": images,
        "SUBAK_COMMAND": str(ROOT / "subak"),
        "AIRFLOW_CONN_ORDERS_API": json.dumps({"conn_type": "http", "password": TOKEN, "port": free_port()}),
    }
    database = new_database(postgres_port, f"airflow{request.param}")
    with Airflow(request.param, home, database, **settings) as deployment:
        shutil.copytree(ROOT / "tests/airflow/dag_files", deployment.dags, dirs_exist_ok=True)
        shutil.copy(ROOT / "dags/subak_pipeline.py", deployment.dags)
        deployment.start()
        yield deployment


def published(airflow, dag_id):
    results = airflow.results(dag_id, "customer.publish_manifest").values()
    return sorted((entry["date"], entry["version"]) for result in results for entry in result["published"])


def test_late_data_is_restated_once_by_a_backfill_beside_a_daily_run(airflow):
    folder = airflow.home / "projects/shop"
    today = datetime.now(JAKARTA).date()
    small_shop.deliver(folder, "first", [("ana", today - timedelta(days=ago), 10) for ago in range(9)])

    airflow.unpause("shop_daily", "shop_backfill", "consumer")
    [scheduled] = airflow.finished_runs("shop_daily", 1)
    assert scheduled.run_type == "scheduled"
    days = [scheduled.logical_date.astimezone(JAKARTA).date() - timedelta(days=ago) for ago in (3, 2, 1, 0)]
    assert published(airflow, "shop_daily") == [(str(days[3]), 1)]

    airflow.trigger("shop_backfill", "fill", **{"from": str(days[0]), "to": str(days[2])})
    airflow.finished_runs("shop_backfill", 1)
    assert published(airflow, "shop_backfill") == [(str(day), 1) for day in days[:3]]

    small_shop.deliver(folder, "late", [("ana", days[1], 5), ("budi", days[1], 7)])
    # Airflow 2's backfill can deadlock with its own scheduler over a scheduled run, so there it stops short of that.
    again, untouched = (days[1:], []) if airflow.major == 3 else (days[:3], [scheduled.run_id])
    first, last = datetime.combine(again[0], time.min, JAKARTA), datetime.combine(again[-1], time(23, 59), JAKARTA)
    [other_day] = set(days) - set(again)
    airflow.serve("trigger", "dags", "trigger", "shop_daily", "--conf", json.dumps({"day": str(other_day)}))
    airflow.backfill("shop_daily", first.isoformat(), last.isoformat())
    runs = [run for run in airflow.finished_runs("shop_daily", 4 + len(untouched)) if run.run_id not in untouched]

    assert sorted(run.run_type for run in runs) == ["backfill"] * 3 + ["manual"]
    tasks = [task for task in airflow.tasks("shop_daily") if task.run_id not in untouched]
    assert {task.state for task in tasks} == {"success"}
    assert max(task.start_date for task in tasks if task.task_id == "orders.wait_for_day") < min(
        task.end_date for task in tasks if task.task_id == "customer.publish_manifest"
    ), "the four runs did not overlap"
    assert published(airflow, "shop_daily") == [(str(days[1]), 2), (str(days[2]), 2)] + [(str(days[3]), 1)] * len(
        untouched
    )
    assert small_shop.spend(folder) == {
        (days[0], "ana"): 20,
        (days[1], "ana"): 25,
        (days[1], "budi"): 7,
        (days[2], "ana"): 25,
        (days[2], "budi"): 7,
        (days[3], "ana"): 20,
    }

    def received(key):
        extras = [extra for extras in airflow.results("consumer", "receive").values() for extra in extras]
        assert all(extra["dates"] and extra["manifest"] > 0 for extra in extras), "an update with nothing published"
        return sorted(day for extra in extras for day in extra[key])

    eventually(lambda: len(received("dates")) >= 6, "the consumer")
    assert received("dates") == sorted(map(str, days + days[1:3]))
    assert received("restated") == [str(days[1]), str(days[2])]


def test_the_monitor_runs_status_in_the_cli_image(airflow):
    airflow.unpause("shop_monitor")
    results = eventually(lambda: airflow.results("shop_monitor", "status"), "the monitor")
    assert {result["exit"] for result in results.values()} == {0}


def test_a_source_that_fails_twice_succeeds_on_the_third_try(airflow):
    two_days_ago = datetime.now(JAKARTA).date() - timedelta(days=2)

    def tries():
        return next(task.try_number for task in airflow.tasks("flaky_daily") if task.task_id == "orders.extract")

    class Orders(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401 if self.headers["Authorization"] != TOKEN else 503 if tries() < 3 else 200)
            self.end_headers()
            order = {"id": "1", "customer": "ana", "ts": f"{two_days_ago} 12:00:00", "total": 4}
            self.wfile.write(json.dumps({"orders": [order]}).encode())

    port = json.loads(airflow.environment["AIRFLOW_CONN_ORDERS_API"])["port"]
    with HTTPServer(("127.0.0.1", port), Orders) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        airflow.unpause("flaky_daily")
        [run] = airflow.finished_runs("flaky_daily", 1)
        server.shutdown()

    assert tries() == 3
    assert "Exit 75" in airflow.log("flaky_daily", "orders.extract")
    assert small_shop.spend(airflow.home / "projects/flaky") == {
        (run.logical_date.astimezone(JAKARTA).date(), "ana"): 4
    }
    assert {task.part for task in airflow.tasks("flaky_daily") if "parts" in task.task_id} == {"shard 0", "shard 1"}
    assert not (airflow.home / "projects/flaky_daily").exists(), "a retry called the failure callback"
    assert TOKEN not in airflow.log("flaky_daily")
    for [table] in airflow.query("select tablename from pg_tables where schemaname = 'public'"):
        rows = str(airflow.query(f'select * from "{table}"'))
        assert TOKEN not in rows, f"the token reached Airflow's table {table}"


def test_bad_data_fails_once_with_its_reason_and_nothing_downstream_runs(airflow):
    small_shop.deliver(airflow.home / "projects/bad", "refund", [("ana", "2026-01-05", -41)])
    airflow.unpause("bad_daily")
    airflow.finished_runs("bad_daily", 1, state="failed")

    tasks = {task.task_id: (task.state, task.try_number) for task in airflow.tasks("bad_daily")}
    assert tasks.pop("orders.wait_for_day") == ("success", 1)
    assert tasks.pop("orders.extract") == ("failed", 1)
    assert list(tasks.values()) == [("upstream_failed", 0)] * 4
    log = airflow.log("bad_daily", "orders.extract")
    assert all(word in log for word in ("Exit 65", "refund.csv", "total", "-41"))
    callback = airflow.home / "projects/bad_daily"
    assert eventually(lambda: callback.exists() and callback.read_text(), "the callback").count("extract: Exit 65") == 1


def test_a_broken_project_is_a_readable_import_error(airflow):
    [error] = eventually(lambda: airflow.query("select filename, stacktrace from import_error"), "an import error")
    assert error.filename.endswith("broken.py")
    assert "subak.yml:2: unknown timezone `Asia/Jakata`; did you mean `Asia/Jakarta`?" in error.stacktrace


def days_run(airflow, dag_id):
    results = airflow.results(dag_id, "orders.extract")
    return {run_id: result["arguments"].split()[2].removeprefix("--date=") for run_id, result in results.items()}


def test_every_kind_of_run_gets_the_right_local_day(airflow):
    # The zones go side by side, to save time. Airflow 2 differs in how it dates a run, which one zone shows.
    names = ZONES if airflow.major == 3 else ["los_angeles"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: check_every_kind_of_run(airflow, name), names))


def check_every_kind_of_run(airflow, name):
    dag_id, zone = f"{name}_daily", ZoneInfo(ZONES[name])
    hour = 20 if name == "los_angeles" else 6

    def local(*fields):
        return datetime(*fields, tzinfo=zone).isoformat()

    before = datetime.now(zone)
    airflow.unpause(dag_id)
    airflow.trigger(dag_id, "undated")
    after = datetime.now(zone)
    airflow.trigger(dag_id, "dated", "-l" if airflow.major == 3 else "-e", local(2026, 3, 8, hour, 30))
    airflow.backfill(dag_id, local(2025, 11, 1), local(2025, 11, 2, 23, 59))
    airflow.finished_runs(dag_id, 5)
    airflow.command("tasks", "clear", dag_id, "-s", local(2026, 3, 8), "-e", local(2026, 3, 9), "-t", "extract", "-y")
    runs = airflow.finished_runs(dag_id, 5)

    days = days_run(airflow, dag_id)
    assert days["undated"] in {str(now.date() - timedelta(days=1)) for now in (before, after)}
    assert days["dated"] == "2026-03-08"
    assert max(task.try_number for task in airflow.tasks(dag_id) if task.run_id == "dated") == 2
    assert sorted(days[run.run_id] for run in runs if run.run_type == "backfill") == ["2025-11-01", "2025-11-02"]
    [scheduled] = [days[run.run_id] for run in runs if run.run_type == "scheduled"]
    assert scheduled == str((before - timedelta(days=1, hours=hour)).date())


def test_scheduled_runs_cross_the_spring_clock_change_day_by_day(airflow):
    airflow.unpause("spring_daily")
    airflow.finished_runs("spring_daily", 3)
    assert sorted(days_run(airflow, "spring_daily").values()) == ["2026-03-07", "2026-03-08", "2026-03-09"]


def test_an_open_day_is_waited_for_without_a_worker(airflow):
    tomorrow = datetime.now(JAKARTA).date() + timedelta(days=1)
    airflow.unpause("jakarta_daily")
    airflow.trigger("jakarta_daily", "early", day=str(tomorrow))

    [wake] = eventually(lambda: airflow.query("select reschedule_date from task_reschedule"), "the sensor")
    closing_time = datetime.combine(tomorrow + timedelta(days=1), time.min, JAKARTA)
    assert timedelta(0) <= wake.reschedule_date - closing_time < timedelta(minutes=1)
    states = {task.task_id: task.state for task in airflow.tasks("jakarta_daily") if task.run_id == "early"}
    assert states == {
        "orders.wait_for_day": "up_for_reschedule",
        "orders.extract": None,
        "orders.merge_partition": None,
    }
