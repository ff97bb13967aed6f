import os
import subprocess
from pathlib import Path

import pytest
import servers


@pytest.fixture(scope="session")
def images():
    """The images' prefix. They are built under one of their own, unless SUBAK_TEST_IMAGES names some already built."""
    if prefix := os.environ.get("SUBAK_TEST_IMAGES"):
        return prefix
    subprocess.run([Path(__file__).parents[1] / "docker/build", "--prefix", "subak-test"], check=True)
    return "subak-test"


@pytest.fixture(scope="session")
def postgres_port():
    with servers.postgres() as port:
        yield port
