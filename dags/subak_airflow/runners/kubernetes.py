"""Runs each task's image as a pod, through KubernetesPodOperator."""

import os
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
from airflow.providers.common.compat.sdk import AirflowException, Context
from kubernetes.client import models as k8s

from subak_airflow.command import Command
from subak_airflow.outcome import Outcome
from subak_airflow.project import Project
from subak_airflow.runners import VERSION
from subak_airflow.task import SubakTask

_IMAGE_USER = 65532


class SubakPodOperator(SubakTask, KubernetesPodOperator):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if self.credentials:
            raise ValueError(
                "The kubernetes runner takes credentials from a Kubernetes Secret (`secret`, or SUBAK_K8S_SECRET): "
                "a connection's values would be readable in every pod's spec"
            )

    def launch(self, arguments: list[str], secrets: dict[str, str], context: Context) -> Outcome:
        self.arguments = self.subak_command.image_arguments(arguments)
        # The result is read from the log, which spares each pod the XCom sidecar and its image.
        last_lines: deque[str] = deque(maxlen=100)

        def keep(container: str, line: str) -> str:
            last_lines.append(line)
            return line

        self.log_formatter = keep
        self.do_xcom_push = False
        try:
            KubernetesPodOperator.execute(self, context)
        except AirflowException:
            if exit_code := self._exit_code():
                return Outcome(exit_code, last_lines)
            raise
        finally:
            self.do_xcom_push = True
        return Outcome(0, last_lines)

    def _exit_code(self) -> int | None:
        status = self.remote_pod.status if self.remote_pod else None
        for container in (status.container_statuses if status else None) or ():
            if container.name == self.base_container_name and container.state and container.state.terminated:
                return int(container.state.terminated.exit_code)
        return None


@dataclass(frozen=True, kw_only=True)
class KubernetesRunner:
    """
    The project comes from a persistent volume `claim`, or from a `config_map` when lake and inputs are elsewhere.
    Every key of `secret` becomes an environment variable. `options` go to KubernetesPodOperator as they are;
    its `volumes` and `volume_mounts` are added to the project's.
    """

    images: str
    tag: str = VERSION
    claim: str | None = None
    config_map: str | None = None
    secret: str | None = None
    namespace: str | None = None
    cpu: str = "2"
    memory: str = "4Gi"
    options: Mapping[str, Any] = field(default_factory=dict)

    operator: ClassVar[type[SubakTask]] = SubakPodOperator

    def __post_init__(self) -> None:
        if not self.images:
            raise ValueError("The kubernetes runner needs `images` (SUBAK_IMAGES): where docker/build --push put them")
        if bool(self.claim) == bool(self.config_map):
            raise ValueError(
                "The kubernetes runner needs either `claim` (SUBAK_K8S_CLAIM) or `config_map` (SUBAK_K8S_CONFIG_MAP)"
            )

    def operator_arguments(self, project: Project, command: Command) -> dict[str, Any]:
        secrets = [k8s.V1EnvFromSource(secret_ref=k8s.V1SecretEnvSource(name=self.secret))] if self.secret else []
        return {
            "image": f"{self.images}/{command.image}:{self.tag}",
            "namespace": self.namespace,
            "labels": {"app.kubernetes.io/name": "subak", "app.kubernetes.io/component": command.image},
            "env_from": secrets,
            # Heap, DuckDB's memory and the thread count all follow the limits.
            "container_resources": k8s.V1ResourceRequirements(
                requests={"cpu": self.cpu, "memory": self.memory}, limits={"cpu": self.cpu, "memory": self.memory}
            ),
            "security_context": k8s.V1PodSecurityContext(
                run_as_non_root=True,
                run_as_user=_IMAGE_USER,
                run_as_group=_IMAGE_USER,
                fs_group=_IMAGE_USER,
                fs_group_change_policy="OnRootMismatch",
                seccomp_profile=k8s.V1SeccompProfile(type="RuntimeDefault"),
            ),
            "container_security_context": k8s.V1SecurityContext(
                allow_privilege_escalation=False,
                read_only_root_filesystem=True,
                capabilities=k8s.V1Capabilities(drop=["ALL"]),
            ),
            "automount_service_account_token": False,
            # The default of two minutes is less than a cluster may need to add a node.
            "startup_timeout_seconds": 600,
            "log_pod_spec_on_failure": False,
            **self.options,
            "volumes": [
                self._project_volume(),
                k8s.V1Volume(name="scratch", empty_dir=k8s.V1EmptyDirVolumeSource()),
                *self.options.get("volumes", ()),
            ],
            "volume_mounts": [
                k8s.V1VolumeMount(name="project", mount_path="/project"),
                k8s.V1VolumeMount(name="scratch", mount_path="/tmp"),
                *self.options.get("volume_mounts", ()),
            ],
            # The result is in the log, which a deferred operator would not hand back.
            "get_logs": True,
            "deferrable": False,
        }

    def _project_volume(self) -> k8s.V1Volume:
        if self.claim:
            claim = k8s.V1PersistentVolumeClaimVolumeSource(claim_name=self.claim)
            return k8s.V1Volume(name="project", persistent_volume_claim=claim)
        return k8s.V1Volume(name="project", config_map=k8s.V1ConfigMapVolumeSource(name=self.config_map))


def from_environment() -> KubernetesRunner:
    return KubernetesRunner(
        images=os.environ.get("SUBAK_IMAGES", ""),
        tag=os.environ.get("SUBAK_TAG", VERSION),
        claim=os.environ.get("SUBAK_K8S_CLAIM"),
        config_map=os.environ.get("SUBAK_K8S_CONFIG_MAP"),
        secret=os.environ.get("SUBAK_K8S_SECRET"),
        namespace=os.environ.get("SUBAK_K8S_NAMESPACE"),
        cpu=os.environ.get("SUBAK_K8S_CPU", KubernetesRunner.cpu),
        memory=os.environ.get("SUBAK_K8S_MEMORY", KubernetesRunner.memory),
    )
