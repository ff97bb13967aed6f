import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import duckdb
import openpyxl
import psycopg
import pytest
import servers

pytestmark = pytest.mark.docker

ROOT = Path(__file__).parents[2]
TASKS = ["extract", "merge-partition", "compute-features", "validate", "publish-manifest"]
# Only root can clean up after a stranger's uid. Neither is in the images' /etc/passwd.
UID = 43210 if os.geteuid() == 0 else os.geteuid()


def docker(*arguments, **options):
    return subprocess.run(["docker", *map(str, arguments)], capture_output=True, **{"text": True, **options})


def container(project, network="none"):
    return [f"--network={network}", f"--user={UID}", "--read-only", "--tmpfs=/tmp", f"--volume={project}:/project"]


def run(image, project, *arguments, options=(), network="none"):
    done = docker("run", "--rm", *container(project, network), *options, image, *arguments, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def inspect(name):
    return json.loads(docker("inspect", name, check=True).stdout)[0]


def example(folder):
    shutil.copytree(ROOT / "examples/orders", folder, ignore=shutil.ignore_patterns("lake"))
    os.chown(folder, UID, -1)
    return folder


def tables(project):
    """The rows of each file that other tools read, less Subak's own columns, which say when rows were taken."""
    lake = project / "lake"
    sql = "select columns('^[^_].*')::varchar from read_parquet(?, hive_partitioning = false)"
    files = [*lake.glob("events/**/*.parquet"), *lake.glob("features/**/*.parquet")]
    return {str(file.relative_to(lake)): duckdb.execute(sql, [str(file)]).fetchall() for file in files}


def test_five_containers_give_the_same_lake_as_one_process(images, tmp_path):
    in_containers, in_process = example(tmp_path / "containers"), example(tmp_path / "process")
    for project in (in_containers, in_process):
        first = min((project / "inbox").iterdir())
        first.rename(first.with_stem(f"{first.stem} pesanan é 日"))

    results = [run(f"{images}/{task}", in_containers, options=["--memory=512m"]) for task in TASKS]
    whole = json.loads(subprocess.check_output([ROOT / "subak", "run", "-p", in_process, "--json"]))

    assert results[-1]["published"] == whole["published"] != []
    assert tables(in_containers) == tables(in_process)
    assert {file.stat().st_uid for file in (in_containers / "lake").rglob("*")} == {UID}
    assert run(f"{images}/cli", in_containers, "run")["published"] == []


@pytest.mark.parametrize("name", [*TASKS, "cli"])
def test_an_image_is_small_labelled_and_not_root(images, name):
    image = inspect(f"{images}/{name}:0.1.0")
    assert image["Id"] == inspect(f"{images}/{name}:latest")["Id"]
    assert image["Size"] < 200_000_000
    assert image["Config"]["User"] == "65532:65532"
    assert image["Config"]["Labels"]["org.opencontainers.image.version"] == "0.1.0"


@pytest.mark.parametrize("name", [*TASKS, "cli"])
def test_an_image_starts_from_its_class_archive(images, name):
    # The image's own flags come last, and would switch off a log that was asked for before them.
    *flags, main = inspect(f"{images}/{name}")["Config"]["Entrypoint"][1:]
    loads = docker(
        "run", "--rm", "--entrypoint=java", f"{images}/{name}", *flags, "-Xlog:class+load", main, "-h"
    ).stdout
    assert "subak.core.task.Commands source: shared objects file" in loads


def test_the_runtime_and_duckdb_are_stored_once(images):
    layers = {name: set(inspect(f"{images}/{name}")["RootFS"]["Layers"]) for name in [*TASKS, "cli"]}
    publisher = layers.pop("publish-manifest")
    shared = set.intersection(*layers.values())
    assert shared & publisher, "the runtime"
    assert shared - publisher, "DuckDB's library"


def test_the_publisher_holds_no_duckdb_and_no_other_task(images):
    created = docker("create", f"{images}/publish-manifest", check=True).stdout.strip()
    archive = docker("cp", f"{created}:/app", "-", text=False).stdout
    docker("rm", created, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        names = [Path(name).name for name in files.getnames()]
    assert [name for name in names if "duckdb" in name] == []
    assert sorted(name for name in names if name.startswith("subak-")) == [
        "subak-core-0.1.0.jar",
        "subak-publish-manifest-0.1.0.jar",
        "subak-s3-0.1.0.jar",
    ]


def test_sigterm_stops_a_busy_task_and_the_next_one_carries_on(images, tmp_path):
    project = example(tmp_path / "project")
    for task in TASKS[:2]:
        run(f"{images}/{task}", project)
    name = f"subak-test-{os.getpid()}"
    command = ["docker", "run", "--rm", f"--name={name}", *container(project), f"{images}/compute-features"]
    with subprocess.Popen([*command, "--from=2017-01-01", "--to=2026-11-05"], stderr=subprocess.PIPE) as busy:
        while busy.poll() is None and len(list(project.rglob("*.parquet"))) < 50:
            time.sleep(0.05)
        docker("stop", "--time=60", name, check=True)
        log = busy.communicate()[1].decode()
    assert busy.returncode == 143, "137 would mean that it had to be killed"
    assert "\tat " not in log, "a stack trace"

    assert [run(f"{images}/{task}", project) for task in TASKS[2:]][-1]["published"]


CONNECTED = """\
name: connected
lake: s3://lake/connected
sources:
  table:
    jdbc: {url: "${DB_URL}", user: airflow, query: select * from events, cursor: ts}
    columns: &columns {id: string, ts: timestamp}
    key: id
    time: ts
  api: {http: {url: "${API_URL}/events.json", records: events}, columns: *columns, key: id, time: ts}
  sheet: {files: "*.xlsx", columns: *columns, time: ts}
  legacy: {files: "*.csv", format: {encoding: IBM860}, columns: *columns, time: ts}
"""


@pytest.mark.postgres
@pytest.mark.s3
def test_the_trimmed_runtime_serves_every_kind_of_source_and_an_s3_lake(images, tmp_path, postgres_port):
    project = tmp_path / "project"
    project.mkdir()
    (project / "subak.yml").write_text(CONNECTED)
    (project / "events.json").write_text('{"events": [{"id": "api", "ts": "2026-01-05 12:00"}]}')
    (project / "events.csv").write_text("id,ts\nação,2026-01-05 12:00\n", encoding="cp860")
    book = openpyxl.Workbook()
    for row in [("id", "ts"), ("sheet", "2026-01-05 12:00")]:
        book.active.append(row)
    book.save(project / "events.xlsx")
    with psycopg.connect(f"postgresql://{servers.new_database(postgres_port, 'connected')}") as database:
        database.execute("create table events as select 'table' as id, timestamp '2026-01-05 12:00' as ts")

    port = servers.free_port()
    api = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
    with servers.s3(tmp_path, bucket="lake") as variables, servers.running(api, tmp_path / "api.log", cwd=project):
        servers.eventually(lambda: servers.listens(port), "the API")
        variables["API_URL"] = f"http://localhost:{port}"
        variables["DB_URL"] = f"jdbc:postgresql://localhost:{postgres_port}/connected"
        options = [f"--env={name}={value}" for name, value in variables.items()]
        for task in TASKS:
            run(f"{images}/{task}", project, options=options, network="host")
        sql = " union all ".join(f'select id from "{name}"' for name in ("table", "api", "sheet", "legacy"))
        command = ["run", "--rm", *container(project, "host"), *options, f"{images}/cli", "query", "--format=csv", sql]
        assert sorted(docker(*command).stdout.split()[1:]) == ["api", "ação", "sheet", "table"]
