"""Runs each task's image through DockerOperator."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar

from airflow.providers.common.compat.sdk import AirflowFailException, Context
from airflow.providers.docker.exceptions import DockerContainerFailedException
from airflow.providers.docker.operators.docker import DockerOperator
from docker.types import Mount

from subak_airflow.command import Command
from subak_airflow.outcome import Outcome
from subak_airflow.project import Project
from subak_airflow.runners import VERSION
from subak_airflow.task import SubakTask

_LOCAL_IMAGES = "subak"
_AWS_VARIABLES = (
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT_URL_S3",
    "AWS_MAX_ATTEMPTS",
    "AWS_EC2_METADATA_DISABLED",
)


class SubakDockerOperator(SubakTask, DockerOperator):
    def __init__(self, *, inherited_variables: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.inherited_variables = inherited_variables

    def launch(self, arguments: list[str], secrets: dict[str, str], context: Context) -> Outcome:
        # Docker would fetch a missing `subak/...` from whoever holds that name on Docker Hub.
        if self.image.startswith(f"{_LOCAL_IMAGES}/") and not self.cli.images(name=self.image):
            raise AirflowFailException(f"This engine has no {self.image}; run docker/build, or set SUBAK_IMAGES")
        self.command = self.subak_command.image_arguments(arguments)
        inherited = {name: os.environ[name] for name in self.inherited_variables if name in os.environ}
        self._private_environment = inherited | self.environment | self._private_environment | secrets
        try:
            with suppress(DockerContainerFailedException):
                DockerOperator.execute(self, context)
            # DockerOperator hides the exit code, and mixes the result with the log.
            output = self.cli.logs(self.container, stderr=False).decode()
            return Outcome(self.cli.wait(self.container)["StatusCode"], output.split("\n"))
        finally:
            if self.container:
                self.cli.stop(self.container)
                self.cli.remove_container(self.container)
                self.container = None  # type: ignore[assignment]


@dataclass(frozen=True, kw_only=True)
class DockerRunner:
    """
    `host_folder` is the project's path on the engine's host, where that differs from the worker's.
    `options` go to DockerOperator as they are; its `mounts` are added to the project's.
    """

    images: str = _LOCAL_IMAGES
    tag: str = VERSION
    host_folder: str | None = None
    memory: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)

    operator: ClassVar[type[SubakTask]] = SubakDockerOperator

    def operator_arguments(self, project: Project, command: Command) -> dict[str, Any]:
        mount = Mount("/project", self.host_folder or str(project.folder), type="bind")
        return {
            "image": f"{self.images}/{command.image}:{self.tag}",
            "user": f"{os.getuid()}:{os.getgid()}",
            "mem_limit": self.memory,
            "labels": {"io.subak.project": project.name},
            **self.options,
            "mounts": [mount, *self.options.get("mounts", ())],
            "mount_tmp_dir": False,
            "auto_remove": "never",
            "inherited_variables": (*project.variables, *_AWS_VARIABLES),
        }


def from_environment() -> DockerRunner:
    return DockerRunner(
        images=os.environ.get("SUBAK_IMAGES", _LOCAL_IMAGES),
        tag=os.environ.get("SUBAK_TAG", VERSION),
        host_folder=os.environ.get("SUBAK_HOST_PROJECT"),
        memory=os.environ.get("SUBAK_MEMORY"),
    )
