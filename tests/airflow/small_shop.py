"""The small project that the scheduler tests run."""

import duckdb

PROJECT = """\
name: {name}
lake: {lake}
timezone: Asia/Jakarta
sources:
  orders:
    {origin}
    columns:
      id: string
      customer: string
      ts: timestamp
      total: {{type: int, checks: [{{min: 0}}]}}
    key: id
    time: ts
    {shards}
feature_sets:
  customer:
    source: orders
    entity: customer
    features:
      spend: {{agg: sum, of: total, windows: 2d}}
"""


def create(folder, origin="files: inbox/*.csv", lake="lake", shards=""):
    (folder / "inbox").mkdir(parents=True)
    (folder / "subak.yml").write_text(PROJECT.format(name=folder.name, origin=origin, lake=lake, shards=shards))
    return folder


def deliver(folder, file, orders):
    """Each order is (customer, day, total)."""
    lines = [f"{file}-{n},{customer},{day} 12:00:00,{total}" for n, (customer, day, total) in enumerate(orders)]
    (folder / "inbox" / f"{file}.csv").write_text("\n".join(["id,customer,ts,total", *lines, ""]))


def spend(folder):
    """Every published value, by (day, customer), read without Subak."""
    sql = "select snapshot_date, customer, spend_2d from read_parquet(?, hive_partitioning = true)"
    rows = duckdb.execute(sql, [f"{folder}/lake/features/customer/*/*.parquet"]).fetchall()
    return {(day, customer): value for day, customer, value in rows}
