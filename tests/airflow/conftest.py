import os
import shutil
import tempfile
from pathlib import Path

import pytest

# Importing Airflow writes to its home, which must not be the developer's.
AIRFLOW_HOME = tempfile.TemporaryDirectory(prefix="subak-airflow-home-")
os.environ["AIRFLOW_HOME"] = AIRFLOW_HOME.name

HERE = Path(__file__).parent


@pytest.fixture
def shapes(tmp_path):
    """A project with a sharded set and a set that waits, in a folder whose name looks like a template."""
    folder = tmp_path / "{{ ds }} é.sh"
    folder.mkdir()
    shutil.copy(HERE / "shapes.yml", folder / "subak.yml")
    return folder
