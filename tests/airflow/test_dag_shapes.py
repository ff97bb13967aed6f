import re
from datetime import datetime, timedelta
from itertools import pairwise

import pytest

from subak_airflow import ProjectError, subak_dags


def edges(dag):
    return {(task.task_id, after) for task in dag.tasks for after in task.downstream_task_ids}


def path(*task_ids):
    return set(pairwise(task_ids))


def test_the_daily_dag_maps_shards_and_extracts_again_after_a_longer_wait(shapes):
    daily = subak_dags(shapes).daily
    publish = ["compute_features", "validate", "publish_manifest"]
    customer = [f"customer.{task}" for task in ["compute_parts", *publish]]
    product = [f"product.{task}" for task in ["wait_for_day", "extract", "merge_partition", *publish]]
    assert edges(daily) == (
        path("orders.wait_for_day", "orders.extract", "orders.merge_partition", *customer)
        | path("orders.merge_partition", *product)
    )
    assert daily.get_task("product.wait_for_day").wait == timedelta(hours=12)


def edit(folder, old, new):
    file = folder / "subak.yml"
    file.write_text(file.read_text().replace(old, new))


def test_a_set_made_by_a_query_is_computed_whole(shapes):
    edit(shapes, "features: {orders: {agg: count, windows: 7d}}", "sql: select * from events\n    window: 7d")
    assert not subak_dags(shapes).daily.has_task("customer.compute_parts")


@pytest.mark.parametrize(
    ("zone", "hours"), [("+7", 7), ("+0700", 7), ("-03:00", -3), ("UTC+7", 7), ("GMT-3", -3), ("Z", 0), ("", 0)]
)
def test_a_zone_may_be_spelled_as_the_tasks_allow(shapes, zone, hours):
    edit(shapes, "Asia/Jakarta", zone)
    assert subak_dags(shapes).daily.timezone.utcoffset(datetime(2026, 1, 1)) == timedelta(hours=hours)


def test_the_three_dags_retry_with_back_off(shapes):
    dags = subak_dags(shapes)
    assert [dag.dag_id for dag in dags] == ["shop_daily", "shop_backfill", "shop_monitor"]
    assert {(task.retries, bool(task.retry_exponential_backoff)) for dag in dags for task in dag.tasks} == {(4, True)}


def test_each_container_gets_its_image_and_the_folder_as_it_is_spelled(shapes):
    dags = subak_dags(shapes)
    extract = dags.daily.get_task("orders.extract")
    extract.render_template_fields({"ds": "rendered"})
    assert extract.image == "subak/extract:0.1.0"
    assert [(mount["Source"], mount["Target"]) for mount in extract.mounts] == [(str(shapes), "/project")]
    assert {"DB_URL", "DB_PASSWORD"} < set(extract.inherited_variables)
    assert dags.monitor.get_task("status").image == "subak/cli:0.1.0"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Asia/Jakarta", "Asia/Jakata", "subak.yml:2: unknown timezone `Asia/Jakata`; did you mean `Asia/Jakarta`?"),
        ("timezone: Asia/Jakarta", "schedule: daily", "subak.yml:2: `daily` is no cron expression"),
        ("source: orders", "source: order", "subak.yml:12: unknown source `order`; did you mean `orders`?"),
        ("12h", "noon", "subak.yml:18: `wait` must be a duration"),
        ("count: 3", "count: 0", "subak.yml:9: `count` must be a whole number"),
        ("name: shop", "name: my shop", "subak.yml:1: `my shop` cannot name a DAG"),
        ("key: id", "key: [id", "subak.yml:8: expected ',' or ']'"),
    ],
)
def test_a_broken_project_is_refused_with_its_line(shapes, old, new, message):
    edit(shapes, old, new)
    with pytest.raises(ProjectError, match=re.escape(message)):
        subak_dags(shapes)


def test_a_missing_project_names_the_file(tmp_path):
    with pytest.raises(ProjectError, match=r"subak\.yml: cannot be read"):
        subak_dags(tmp_path)


def test_a_mistaken_credential_is_not_echoed(shapes):
    with pytest.raises(ValueError, match=r"VARIABLE=connection\.field") as refusal:
        subak_dags(shapes, credentials=["DB_PASSWORD=hunter2"])
    assert "hunter2" not in str(refusal.value)
