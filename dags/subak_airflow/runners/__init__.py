"""Runners say where a command runs. Each is imported on demand, since each needs its own provider."""

from importlib import import_module
from typing import Any, ClassVar, Protocol

from subak_airflow.command import Command
from subak_airflow.project import Project
from subak_airflow.task import SubakTask

VERSION = "0.1.0"
"""The images' default tag."""

_NAMES = ("docker", "kubernetes", "local")


class Runner(Protocol):
    operator: ClassVar[type[SubakTask]]

    def operator_arguments(self, project: Project, command: Command) -> dict[str, Any]: ...


def runner_named(name: str) -> Runner:
    """The runner with its settings taken from SUBAK_* environment variables."""
    if name not in _NAMES:
        raise ValueError(f"Unknown runner `{name}`; choose one of {', '.join(_NAMES)}")
    runner: Runner = import_module(f"{__name__}.{name}").from_environment()
    return runner
