"""Runs the `subak` command on the worker itself."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from airflow.providers.common.compat.sdk import AirflowFailException, Context

from subak_airflow.command import Command
from subak_airflow.outcome import Outcome
from subak_airflow.project import Project
from subak_airflow.task import SubakTask


class SubakLocalOperator(SubakTask):
    def __init__(self, *, executable: str, options: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.executable = executable
        self.options = options
        self.process: subprocess.Popen[bytes] | None = None

    def launch(self, arguments: list[str], secrets: dict[str, str], context: Context) -> Outcome:
        # A file, because a second pipe could fill up while the log is being read.
        with tempfile.TemporaryFile() as output:
            try:
                self.process = subprocess.Popen(
                    [self.executable, *arguments, *self.options],
                    env=os.environ | secrets,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.PIPE,
                )
            except FileNotFoundError:
                raise AirflowFailException(f"No `{self.executable}` on this worker; set SUBAK_COMMAND") from None
            for line in self.process.stderr or ():
                self.log.info("%s", line.decode(errors="replace").rstrip())
            exit_code = self.process.wait()
            output.seek(0)
            return Outcome(exit_code, output.read().decode().split("\n"))

    def on_kill(self) -> None:
        if self.process:
            self.process.terminate()


@dataclass(frozen=True, kw_only=True)
class LocalRunner:
    """`threads` and `memory` (such as "4g") keep tasks that share a worker from each taking all of it."""

    executable: str = "subak"
    threads: int | None = None
    memory: str | None = None

    operator: ClassVar[type[SubakTask]] = SubakLocalOperator

    def operator_arguments(self, project: Project, command: Command) -> dict[str, Any]:
        limits = {"--threads": self.threads, "--memory": self.memory}
        options = ["-p", str(project.folder), *(f"{name}={value}" for name, value in limits.items() if value)]
        return {"executable": self.executable, "options": options}


def from_environment() -> LocalRunner:
    return LocalRunner(executable=os.environ.get("SUBAK_COMMAND", "subak"), memory=os.environ.get("SUBAK_MEMORY"))
