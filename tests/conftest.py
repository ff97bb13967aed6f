import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def images():
    """Builds the images, under a prefix that leaves the developer's own alone, and returns that prefix."""
    subprocess.run([Path(__file__).parents[1] / "docker/build", "--prefix", "subak-test"], check=True)
    return "subak-test"
