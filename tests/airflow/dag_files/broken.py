"""An Airflow DAG file whose project has a mistake."""

import os
from pathlib import Path

from subak_airflow import subak_dags

subak_dags(Path(os.environ["AIRFLOW_HOME"], "projects", "broken"))
