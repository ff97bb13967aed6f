"""Starts the peers, each of the larger ones in a Python environment of its own."""

import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.measuring import Failed, Sample, measure
from harness.steps import PeerCall


@dataclass(frozen=True)
class Program:
    """`packages` are installed when it is first used; without any, it runs beside the harness."""

    module: str
    library: str
    packages: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()


PROGRAMS = {
    "duckdb": Program("on_duckdb", "duckdb"),
    "duckdb-sorted": Program("on_duckdb", "duckdb", arguments=("sorted",)),
    "polars": Program("on_polars", "polars"),
    "writer": Program("writer", "duckdb"),
    "feast": Program("on_feast", "feast", ("feast[duckdb]",)),
    "feast-prepare": Program("on_feast", "feast", ("feast[duckdb]",), ("prepare",)),
    "pandas": Program("on_pandas", "pandas", ("pandas", "pyarrow", "duckdb")),
    # Built from source, dbt's parser would fetch a program from outside the package index.
    "dbt": Program("on_dbt", "dbt-duckdb", ("dbt-duckdb", "--only-binary=dbt-core-experimental-parser")),
    "spark": Program("on_spark", "pyspark", ("pyspark",)),
}
_VARIABLES = {"DO_NOT_TRACK": "1", "FEAST_USAGE": "False", "SPARK_LOCAL_IP": "127.0.0.1", "TZ": "UTC"}


class Peers:
    def __init__(self, environments: Path) -> None:
        self.environments = environments

    def launch(self, call: PeerCall, folder: Path, limit: float | None) -> Sample:
        program, task = PROGRAMS[call.peer], folder.with_name("task.pickle")
        task.write_bytes(pickle.dumps(call.task))
        python = self._python(program)
        command = [python, "-m", f"peers.{program.module}", str(task), *program.arguments]
        return measure(command, folder, _VARIABLES | {"PYSPARK_PYTHON": python, "PYSPARK_DRIVER_PYTHON": python}, limit)

    def version(self, peer: str) -> str:
        """Of the peer's library, and of the engines that came with it."""
        program = PROGRAMS[peer]
        names = {program.library, "duckdb", "dbt-core"} if program.packages else {program.library}
        script = f"""
from importlib.metadata import distributions
print(", ".join(sorted(f"{{it.name}} {{it.version}}" for it in distributions() if it.name in {names})))"""
        return subprocess.check_output([self._python(program), "-c", script], text=True).strip()

    def _python(self, program: Program) -> str:
        if not program.packages:
            return sys.executable
        folder, uv = self.environments / program.library, str(Path(sys.executable).with_name("uv"))
        if not (folder / "ready").exists():
            print(f"  installing {program.library}", file=sys.stderr)
            subprocess.run([uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder], check=True)
            install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", str(folder)]
            if subprocess.run([*install, *program.packages]).returncode:
                raise Failed(f"{program.library} could not be installed")
            (folder / "ready").touch()
        return str(folder / "bin/python")
