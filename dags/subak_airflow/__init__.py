"""Airflow DAGs for a Subak project."""

from subak_airflow.assets import feature_set_asset
from subak_airflow.dags import SubakDags, subak_dags
from subak_airflow.project import ProjectError

__all__ = ["ProjectError", "SubakDags", "feature_set_asset", "subak_dags"]
