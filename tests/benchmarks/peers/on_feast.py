"""Feast on its DuckDB offline store. With the argument `prepare`, it registers the snapshots, which is not timed."""

import sys
from datetime import timedelta
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow.parquet as pq
from feast import Entity, FeatureStore, FeatureView, Field, FileSource, RepoConfig, ValueType
from feast.data_format import ParquetFormat
from feast.types import Float64, Int64

from peers.sql import EVENT_PARQUET
from peers.task import FEATURES, LABELS, TRAINING_SET, Task, given


def prepare(task: Task, store: FeatureStore) -> None:
    """Feast wants the time from which a row holds as a column, and has no decimal features."""
    rows = Path("snapshots.parquet").absolute()
    whole_numbers = ("count", "days_since_last")
    fields = [Field(name=each.column, dtype=Int64 if each.agg in whole_numbers else Float64) for each in task.features]
    columns = ", ".join(f"CAST({it.name} AS {'BIGINT' if it.dtype == Int64 else 'DOUBLE'}) {it.name}" for it in fields)
    duckdb.execute(f"""
        SET TimeZone = 'UTC';
        COPY (
            SELECT {task.source.entity}, CAST(snapshot_date + 1 AS TIMESTAMPTZ) AS closed_at, {columns}
            FROM read_parquet('{FEATURES}/*/*.parquet', hive_partitioning = true)
        ) TO '{rows}' ({EVENT_PARQUET})""")
    entity = Entity(name="entity", join_keys=[task.source.entity], value_type=ValueType.STRING)
    source = FileSource(name="snapshots", path=str(rows), file_format=ParquetFormat(), timestamp_field="closed_at")
    day = timedelta(days=1, seconds=-1)
    view = FeatureView(name=FEATURES.name, entities=[entity], schema=fields, source=source, ttl=day, online=False)
    store.apply([entity, view])


def training_set(task: Task, store: FeatureStore) -> None:
    """Leaves the rows in Feast's order."""
    labels = pd.read_parquet(LABELS).rename(columns={"label_ts": "event_timestamp"})
    names = [f"{FEATURES.name}:{each.column}" for each in task.features]
    rows = store.get_historical_features(labels, names, full_feature_names=True).to_arrow()
    for name in (each.training_column for each in task.features if each.starts_at_zero):
        rows = rows.set_column(rows.column_names.index(name), name, rows[name].fill_null(0))
    rows = rows.rename_columns({"event_timestamp": "label_ts"})
    pq.write_table(rows, TRAINING_SET, compression="zstd", compression_level=1, use_dictionary=False)


if __name__ == "__main__":
    config = RepoConfig(
        project="benchmark",
        provider="local",
        registry=str(Path("registry.db").absolute()),
        offline_store={"type": "duckdb"},
        online_store=None,
        entity_key_serialization_version=3,
    )
    (prepare if "prepare" in sys.argv else training_set)(given(), FeatureStore(config=config))
