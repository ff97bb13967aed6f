"""Parquet as pyarrow and Spark write it, in the encodings that DuckDB does not write itself."""

import subprocess
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SUBAK = Path(__file__).parents[2] / "subak"
NANOS = 1_772_359_200_000_001_000  # 2026-03-01 10:00:00.000001

PROJECT = """\
name: shop
timezone: Asia/Jakarta
sources:
  orders:
    files: inbox/*
    columns: {id: string, placed: timestamp, total: "decimal(38,2)"}
    time: placed
    max_rejected: 100%
"""


def subak(folder, *arguments):
    return subprocess.run([SUBAK, *arguments, "-p", folder], check=True, capture_output=True, text=True).stdout


def test_every_time_and_decimal_encoding_is_exact(tmp_path):
    (tmp_path / "subak.yml").write_text(PROJECT)
    (tmp_path / "inbox").mkdir()
    wide = "-123456789012345678901234567890.12"
    files = {
        "a-int96": (NANOS, "UTC", "1.25", pa.decimal128(9, 2), {"use_deprecated_int96_timestamps": True}),
        "b-nanos-utc": (NANOS, "UTC", "1.25", pa.decimal128(9, 2), {"store_decimal_as_integer": True}),
        "c-nanos-local": (NANOS, None, "1.25", pa.decimal128(18, 4), {"store_decimal_as_integer": True}),
        "d-wide": (NANOS, "Europe/Paris", wide, pa.decimal128(38, 2), {"compression": "brotli"}),
        "e-finer-utc": (NANOS + 1, "UTC", "1", pa.decimal128(9, 2), {}),
        "f-finer-int96": (NANOS + 1, "UTC", "1", pa.decimal128(9, 2), {"use_deprecated_int96_timestamps": True}),
    }
    for name, (nanos, zone, total, decimal, options) in files.items():
        columns = {
            "id": pa.array([name]).dictionary_encode(),
            "placed": pa.array([nanos], pa.timestamp("ns", zone)),
            "total": pa.array([Decimal(total)], decimal),
        }
        pq.write_table(pa.table(columns), tmp_path / f"inbox/{name}.parquet", **options)

    subak(tmp_path, "run")

    rows = subak(tmp_path, "query", "SELECT id, placed, total FROM orders ORDER BY id", "--format", "csv")
    assert rows.splitlines()[1:] == [
        "a-int96,2026-03-01 17:00:00.000001+07,1.25",
        "b-nanos-utc,2026-03-01 17:00:00.000001+07,1.25",
        "c-nanos-local,2026-03-01 10:00:00.000001+07,1.25",
        f"d-wide,2026-03-01 17:00:00.000001+07,{wide}",
    ]
    assert subak(tmp_path, "rejects", "orders", "--format", "csv").splitlines()[1:] == [
        "inbox/e-finer-utc.parquet,1,placed,type,2026-03-01 10:00:00.000001001Z",
        "inbox/f-finer-int96.parquet,1,placed,type,2026-03-01 10:00:00.000001001Z",
    ]
