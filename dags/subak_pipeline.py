"""The Airflow DAGs of the Subak project in SUBAK_PROJECT. See docs/airflow.md for the other settings."""

import os

from subak_airflow import subak_dags

daily, backfill, monitor = subak_dags(
    os.environ["SUBAK_PROJECT"],
    runner=os.environ.get("SUBAK_RUNNER", "docker"),
    credentials=os.environ.get("SUBAK_CREDENTIALS", "").split(),
)
