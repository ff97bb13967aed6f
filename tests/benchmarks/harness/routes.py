"""The ways of starting Subak without a scheduler."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from harness.measuring import Sample, measure
from harness.steps import SubakCall

TASKS = ("extract", "merge-partition", "compute-features", "validate", "publish-manifest")


class Route(Protocol):
    def takes(self, call: SubakCall) -> bool: ...

    def launch(self, call: SubakCall, folder: Path) -> Sample: ...


@dataclass(frozen=True)
class CommandLine:
    command: tuple[str, ...]

    def version(self) -> str:
        """Also lets the launcher build and warm up, outside the timing."""
        return subprocess.check_output([*self.command, "--version"], text=True).strip()

    def takes(self, call: SubakCall) -> bool:
        return True

    def launch(self, call: SubakCall, folder: Path) -> Sample:
        # The JVM then sizes itself, and Subak sizes DuckDB, as in a container of that size.
        options = f"{os.environ.get('SUBAK_JAVA_OPTS', '')} {f'-XX:MaxRAM={call.memory}' if call.memory else ''}"
        arguments = ("run",) if call.arguments == ("load",) else call.arguments
        return measure([*self.command, *arguments], folder, {"SUBAK_JAVA_OPTS": options})


@dataclass(frozen=True)
class Images:
    """One container a task, as Airflow would start them. The inbox links into `data`."""

    prefix: str
    data: Path

    def takes(self, call: SubakCall) -> bool:
        return True

    def launch(self, call: SubakCall, folder: Path) -> Sample:
        command, *options = call.arguments
        if command == "load":
            containers = [[task] for task in TASKS[:2]]
        elif command == "run":
            containers = [[task] if task == "merge-partition" else [task, *options] for task in TASKS]
        else:
            containers = [list(call.arguments) if command in TASKS else ["cli", *call.arguments]]
        docker = ["docker", "run", "--rm", "--pull=never", "--network=none", f"--user={os.getuid()}:{os.getgid()}"]
        docker += [f"--volume={folder}:/project", f"--volume={self.data}:{self.data}:ro"]
        if call.memory:
            docker += [f"--memory={call.memory}", f"--memory-swap={call.memory}"]
        runs = [measure([*docker, f"{self.prefix}/{image}", *rest], folder, {}) for image, *rest in containers]
        return Sample(sum(each.seconds for each in runs))
