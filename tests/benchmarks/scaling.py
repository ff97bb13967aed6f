"""The cost of each task on one more day, with and without shards: the figures in docs/scaling.md."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import duckdb

SUBAK = Path(__file__).parents[2] / "subak"
DAYS = 7
PROJECT = """\
name: scaling
sources:
  orders:
    files: ../inbox/*.csv
    columns: {id: bigint, customer: bigint, ts: timestamp, total: "decimal(18,2)"}
    key: id
    time: ts
    SHARDS
feature_sets:
  customer:
    source: orders
    entity: customer
    features:
      orders: {agg: count, windows: [1d, 7d]}
      spend: {agg: sum, of: total, windows: [1d, 7d]}
      largest: {agg: max, of: total, windows: 7d}
      recency: {agg: days_since_last, windows: 7d}
"""
ORDERS = """
    select $day * $events + range as id, hash(id) % ($events // 2) as customer,
        make_timestamp(2026, 1, $day, 0, 0, 0) + to_seconds(range * 86400 // $events) as ts,
        (hash(id, 1) % 100000 / 100)::decimal(18, 2) as total
    from range($events)
"""


def measure(project: Path, *arguments: str) -> tuple[float, float]:
    """Processor seconds and peak gigabytes."""
    command = [str(SUBAK), *arguments, "-p", str(project), "--threads=2"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=2_000_000, help="events a day")
    parser.add_argument("--shards", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        inbox, project = Path(folder, "inbox"), Path(folder, "project")
        inbox.mkdir()
        project.mkdir()
        shards = f"shards: {{by: customer, count: {options.shards}}}" if options.shards > 1 else ""
        (project / "subak.yml").write_text(PROJECT.replace("SHARDS", shards))
        for day in range(1, DAYS + 1):
            if day == DAYS:
                measure(project, "run", f"--date=2026-01-{day - 1:02}")
            values = {"day": day, "events": options.events, "file": str(inbox / f"{day}.csv")}
            duckdb.execute(f"copy ({ORDERS}) to $file (format csv)", values)

        date = f"--date=2026-01-{DAYS:02}"
        steps = [["extract"], ["merge-partition"]]
        steps += [["compute-features", date, f"--shard={shard}"] for shard in range(options.shards) if shards]
        steps += [["compute-features", date], ["validate", date], ["publish-manifest", date]]
        for step in steps:
            seconds, gigabytes = measure(project, *step)
            print(f"{' '.join(step):50} {seconds:6.1f} processor s {gigabytes:5.2f} GB")
        for name in ("events", "features"):
            files = project.glob(f"lake/{name}/*/*=2026-01-{DAYS:02}/*.parquet")
            print(f"the day's {name}: {sum(file.stat().st_size for file in files) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
