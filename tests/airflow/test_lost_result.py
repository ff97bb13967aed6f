"""A worker dies after a publication, before Airflow has heard of it."""

from collections import defaultdict
from types import SimpleNamespace

import small_shop
from deployment import ROOT

from subak_airflow import subak_dags
from subak_airflow.runners.local import LocalRunner


def test_a_retry_updates_the_asset_and_a_cleared_task_does_not(tmp_path):
    folder = small_shop.create(tmp_path / "shop")
    small_shop.deliver(folder, "first", [("ana", "2026-01-05", 10)])
    results = {}

    def updates(task_id, try_number=1, max_tries=4):
        daily = subak_dags(folder, runner=LocalRunner(executable=str(ROOT / "subak"))).daily
        events = defaultdict(SimpleNamespace)
        context = {
            "dag": daily,
            "dag_run": SimpleNamespace(run_type="manual", logical_date=None),
            "params": {"day": "2026-01-05"},
            "ti": SimpleNamespace(
                try_number=try_number, max_tries=max_tries, xcom_pull=lambda task_ids: results[task_ids]
            ),
            "outlet_events": events,
        }
        task = daily.get_task(task_id)
        results[task_id] = task.execute(context)
        return [events[asset].extra["dates"] for asset in task.outlets]

    for task_id in ("orders.extract", "orders.merge_partition", "customer.compute_features", "customer.validate"):
        updates(task_id)
    assert updates("customer.publish_manifest") == [["2026-01-05"]]
    assert updates("customer.publish_manifest", try_number=2) == [["2026-01-05"]]
    assert updates("customer.publish_manifest", try_number=3, max_tries=6) == []
