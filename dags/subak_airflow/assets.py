"""Feature sets as Airflow assets (datasets, in Airflow 2)."""

from collections.abc import Mapping
from typing import Any

from airflow.providers.common.compat.sdk import Asset


def feature_set_asset(project: str, feature_set: str) -> Asset:
    """What a consumer DAG puts in its `schedule`."""
    return Asset(f"subak://{project}/{feature_set}")


def publication_extra(result: Mapping[str, Any]) -> dict[str, Any]:
    published = sorted(result["published"], key=lambda snapshot: snapshot["date"])
    return {
        "manifest": result["manifest"],
        "dates": [snapshot["date"] for snapshot in published],
        "restated": [snapshot["date"] for snapshot in published if snapshot["version"] > 1],
    }
