"""Other tools read a lake's `events/` and `features/` as plain Hive folders."""

import shutil
import subprocess
from collections import Counter
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow.dataset
import pytest

SUBAK = Path(__file__).parents[2] / "subak"
ODD_REGION = "São Paulo/B=1 +5%"

PROJECT = """\
name: shop
timezone: Asia/Jakarta
sources:
  orders:
    files: inbox/*.csv
    columns: &columns {id: string, customer: string, region: string, placed: timestamp, total: "decimal(18,2)"}
    key: id
    time: placed
  regional: {files: inbox/*.csv, columns: *columns, key: id, time: placed, partition_by: region}
  sharded: {files: inbox/*.csv, columns: *columns, key: id, time: placed, shards: {by: customer, count: 4}}
feature_sets:
  customer:
    source: orders
    entity: customer
    features: &features
      orders: {agg: count, windows: 1d}
      spend: {agg: sum, of: total, windows: 1d}
      largest: {agg: top_k, of: total, k: 2, windows: 1d}
      regions: {agg: histogram, of: region, windows: 1d}
  sharded_customer: {source: sharded, entity: customer, features: *features}
"""

FIRST = [
    ("1", "ana", "north", 2, "10.10"),
    ("2", "ana", ODD_REGION, 2, "20.20"),
    ("3", "007", None, 2, "0.05"),
    ("4", "budi", "south", 3, "7.00"),
    ("5", "citra", "north", 4, "1.00"),
    ("6", "dewi", "north", 4, "2.00"),
]
# A corrected total and region, a late order, and a move that leaves the 3rd, and the south, with nothing.
LATE = [
    ("1", "ana", "north", 2, "11.11"),
    ("3", "007", "north", 2, "0.05"),
    ("7", "ana", "north", 2, "30.00"),
    ("4", "budi", "north", 4, "7.00"),
]
HELD = {"first": FIRST, "restated": list({row[0]: row for row in FIRST + LATE}.values())}


def deliver(folder, name, rows):
    lines = [f"{id},{who},{region or ''},2025-03-0{day} 06:00,{total}" for id, who, region, day, total in rows]
    (folder / "inbox" / name).write_text("\n".join(["id,customer,region,placed,total", *lines, ""]), encoding="utf-8")
    # No order falls on the 1st, so the first file that a reader opens has no rows.
    subprocess.run([SUBAK, "run", "-p", folder, "--from", "2025-03-01", "--to", "2025-03-04"], check=True)


@pytest.fixture(scope="module")
def lakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interop")
    (folder / "inbox").mkdir()
    (folder / "subak.yml").write_text(PROJECT)
    deliver(folder, "1.csv", FIRST)
    shutil.copytree(folder / "lake", folder / "first")
    deliver(folder, "2.csv", LATE)
    return {"first": folder / "first", "restated": folder / "lake"}


def with_pandas(folder):
    # pandas makes folder columns categorical by default, and then fails on a null folder, whoever wrote it.
    has_null_folder = any(folder.glob("*=__HIVE_DEFAULT_PARTITION__"))
    options = {"partitioning": pyarrow.dataset.partitioning(flavor="hive")} if has_null_folder else {}
    frame = pd.read_parquet(folder, **options).astype(object)
    return frame.where(frame.notna(), None).to_dict("records")


def with_polars(folder):
    return pl.read_parquet(folder).to_dicts()


def with_duckdb(folder):
    return duckdb.sql(f"FROM '{folder}/**/*.parquet'").to_arrow_table().to_pylist()


every_reader = pytest.mark.parametrize("read", [with_pandas, with_polars, with_duckdb])
before_and_after = pytest.mark.parametrize("moment", HELD)


def entries(histogram):
    """Each reader has its own idea of a map: nothing, a dict, pairs, or records of key and value."""
    if isinstance(histogram, dict):
        return histogram
    return dict(entry.values() if isinstance(entry, dict) else entry for entry in histogram or [])


@every_reader
@before_and_after
@pytest.mark.parametrize("source", ["orders", "regional", "sharded"])
def test_events_are_the_current_rows(lakes, moment, read, source):
    found = [
        (row["id"], row["customer"], row["region"], str(row["event_date"]), row["placed"], row["total"])
        for row in read(lakes[moment] / "events" / source)
    ]

    assert sorted(found) == [
        (id, who, region, str(date(2025, 3, day)), datetime(2025, 3, day - 1, 23, tzinfo=UTC), Decimal(total))
        for id, who, region, day, total in sorted(HELD[moment])
    ]


@every_reader
@before_and_after
@pytest.mark.parametrize("feature_set", ["customer", "sharded_customer"])
def test_features_are_the_current_versions(lakes, moment, read, feature_set):
    found = [
        (
            str(row["snapshot_date"]),
            row["customer"],
            row["orders_1d"],
            row["spend_1d"],
            list(row["largest_1d"]),
            entries(row["regions_1d"]),
        )
        for row in read(lakes[moment] / "features" / feature_set)
    ]

    expected = []
    for day, who in sorted({(row[3], row[1]) for row in HELD[moment]}):
        orders = [row for row in HELD[moment] if (row[3], row[1]) == (day, who)]
        totals = sorted((Decimal(row[4]) for row in orders), reverse=True)
        regions = Counter(row[2] for row in orders if row[2])
        expected.append((str(date(2025, 3, day)), who, len(orders), sum(totals), totals[:2], dict(regions)))
    assert sorted(found) == expected


@every_reader
@pytest.mark.parametrize("feature_set", ["customer", "sharded_customer"])
@pytest.mark.parametrize("day", ["2025-03-01", "2025-03-03"], ids=["never had rows", "emptied"])
def test_an_empty_snapshot_is_read_as_no_rows(lakes, read, feature_set, day):
    folder = lakes["restated"] / "features" / feature_set / f"snapshot_date={day}"

    assert read(folder) == []
    assert {"customer", "orders_1d", "spend_1d", "largest_1d", "regions_1d"} <= set(pd.read_parquet(folder).columns)


def test_the_sharded_folders_do_hold_several_files_a_day(lakes):
    for folder in ("events/sharded/event_date=2025-03-04", "features/sharded_customer/snapshot_date=2025-03-04"):
        assert len(list((lakes["restated"] / folder).iterdir())) > 1
