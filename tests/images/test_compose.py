import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.compose
def test_the_stack_mounts_the_example_and_listens_on_loopback_alone():
    command = ["docker-compose", "-f", "docker/compose.yaml", "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], "PWD": str(ROOT), "HOST_UID": "1234"}
    services = json.loads(subprocess.check_output(command, cwd=ROOT, env=environment))["services"]

    airflow = services["airflow"]
    mounts = {volume["target"]: Path(volume["source"]) for volume in airflow["volumes"]}
    assert (mounts["/opt/airflow/dags"] / "subak_pipeline.py").is_file()
    assert (mounts[airflow["environment"]["SUBAK_PROJECT"]] / "subak.yml").is_file()
    assert Path(airflow["environment"]["SUBAK_HOST_PROJECT"]) == mounts["/project"]
    assert airflow["user"] == "1234:0"
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
