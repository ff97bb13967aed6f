"""A running Airflow, driven through its command line and watched through its database."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psycopg
from psycopg.rows import namedtuple_row
from servers import eventually, free_port, listens, running

ROOT = Path(__file__).parents[2]
PROGRAMS = {3: Path(sys.executable).with_name("airflow"), 2: ROOT / ".venv-airflow2/bin/airflow"}


class Airflow(ExitStack):
    def __init__(self, major, home, database, **environment):
        super().__init__()
        self.major = major
        self.home = home
        self.port = free_port()
        self.dags = home / "dags"
        self.dags.mkdir()
        self.database = self.enter_context(
            psycopg.connect(f"postgresql://{database}", autocommit=True, row_factory=namedtuple_row)
        )
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "AWS_", "SUBAK"))},
            "PATH": f"{PROGRAMS[major].parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONWARNINGS": "ignore",
            "AIRFLOW_HOME": str(home),
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"postgresql+psycopg2://{database}",
            # Airflow 2's forked workers close the pooled connections that their parent may be using by then.
            "AIRFLOW__DATABASE__SQL_ALCHEMY_POOL_ENABLED": str(major == 3),
            "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
            "AIRFLOW__CORE__PARALLELISM": "4",
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "120",
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "True",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{self.port}/execution/",
            "AIRFLOW__API__BASE_URL": f"http://127.0.0.1:{self.port}",
            "AIRFLOW__API_AUTH__JWT_SECRET": "known only to this test" * 3,
            "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.5",
            "AIRFLOW__SCHEDULER__MIN_FILE_PROCESS_INTERVAL": "3600",
            **environment,
        }

    def start(self):
        """Call once the DAG files are in place. Every DAG starts paused."""
        self.command("db", "migrate")
        if self.major == 3:
            self.serve("api", "api-server", "--host", "127.0.0.1", "--port", str(self.port), "--workers", "1")
        # A broken DAG file may fail this command; the tests read the import errors.
        self.command("dags", "reserialize", check=False)
        self.scheduler = self.serve("scheduler", "scheduler", "--skip-serve-logs")
        if self.major == 3:
            eventually(lambda: listens(self.port), "the API server")

    def serve(self, name, *arguments, **environment):
        command = [PROGRAMS[self.major], *arguments]
        return self.enter_context(running(command, self.home / f"{name}.log", env=self.environment | environment))

    def command(self, *arguments, check=True):
        command = [PROGRAMS[self.major], *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=400)
        assert done.returncode == 0 or not check, done.stdout[-4000:] + done.stderr[-4000:]

    def query(self, sql, *parameters):
        assert self.scheduler.poll() is None, (self.home / "scheduler.log").read_text()[-4000:]
        return self.database.execute(sql, parameters).fetchall()

    def unpause(self, *dag_ids):
        found = self.query("update dag set is_paused = false where dag_id = any(%s) returning dag_id", list(dag_ids))
        assert len(found) == len(dag_ids), self.query("select filename, stacktrace from import_error")

    def trigger(self, dag_id, run_id, *options, **conf):
        self.command("dags", "trigger", dag_id, "--run-id", run_id, "--conf", json.dumps(conf), *options)

    def backfill(self, dag_id, first, last):
        """Runs those dates again, as docs/airflow.md spells it. Only Airflow 2's command waits for the runs."""
        if self.major == 3:
            dates = ["--from-date", first, "--to-date", last]
            self.command("backfill", "create", "--dag-id", dag_id, *dates, "--reprocess-behavior", "completed")
        else:
            dates = ["--start-date", first, "--end-date", last]
            self.command("dags", "backfill", dag_id, *dates, "--reset-dagruns", "--yes")

    def runs(self, dag_id):
        dated = "logical_date" if self.major == 3 else "execution_date"
        sql = f"select run_id, run_type, state, {dated} as logical_date from dag_run where dag_id = %s order by id"
        return self.query(sql, dag_id)

    def finished_runs(self, dag_id, count, state="success"):
        def finished():
            runs = self.runs(dag_id)
            return len(runs) >= count and all(run.state in ("success", "failed") for run in runs) and runs

        runs = eventually(finished, f"{count} runs of {dag_id}; the logs are in {self.home}")
        assert [run.state for run in runs] == [state] * count, f"{runs}; the logs are in {self.home}"
        return runs

    def tasks(self, dag_id):
        """The latest try of each task."""
        columns = "run_id, task_id, rendered_map_index as part, state, try_number, hostname, start_date, end_date"
        latest = "working_set" if self.major == 3 else "true"
        return self.query(f"select {columns} from task_instance where dag_id = %s and {latest}", dag_id)

    def results(self, dag_id, task_id):
        """What the task returned, by run id."""
        if self.major == 3:
            values = "value from xcom_v2 join task_instance task on task.id = task_instance_id and working_set"
        else:
            values = "convert_from(value, 'UTF8')::json as value from xcom"
        sql = f"select run_id, {values} where dag_id = %s and task_id = %s and key = 'return_value'"
        return dict(self.query(sql, dag_id, task_id))

    def log(self, dag_id, task_id="*"):
        files = self.home.glob(f"logs/dag_id={dag_id}/*/task_id={task_id}/**/*.log")
        return "".join(file.read_text() for file in sorted(files))
