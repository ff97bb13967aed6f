"""A project that real processes run, fed with seeded deliveries, and the values that it must end with."""

import csv
import os
import random
import subprocess
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

import duckdb

SUBAK = Path(__file__).parents[2] / "subak"
DAYS = [date(2020, 3, 1) + timedelta(days) for days in range(6)]
RUN = ("run", "--from", str(DAYS[0]), "--to", str(DAYS[-1]))
VACUUM = ("vacuum", "--keep-days", "0")
RETRY = 75

PROJECT = """\
name: shop
lake: ${LAKE:-lake}
sources:
  orders:
    files: inbox/*.csv
    columns: {id: int, revision: int, customer: string, region: string, placed: date, total: int}
    key: id
    sequence_by: revision
    time: placed
    partition_by: region
    shards: {by: customer, count: 2}
feature_sets:
  customer:
    source: orders
    entity: customer
    features:
      spend: {agg: sum, of: total, windows: [2d, all]}
"""


class Shop:
    def __init__(self, folder, **variables):
        self.folder = folder
        self.lake = folder / "lake"
        self.environment = os.environ | {"TMPDIR": str(folder / "tmp"), "LAKE": "lake"} | variables
        self.random = random.Random(1)
        self.orders = {}
        self.deliveries = 0
        (folder / "inbox").mkdir(parents=True)
        (folder / "subak.yml").write_text(PROJECT)

    def deliver(self):
        """New orders, and corrections that move old ones to another day, region or customer."""
        self.deliveries += 1
        pick = self.random.choice
        lines = ["id,revision,customer,region,placed,total"]
        for order in self.random.sample(range(40), 8):
            self.orders[order] = (f"c{pick(range(8))}", pick(["north", "south"]), pick(DAYS), pick(range(1000)))
            lines.append(",".join(map(str, (order, self.deliveries, *self.orders[order]))))
        draft = self.folder / "inbox" / f"{self.deliveries}.tmp"
        draft.write_text("\n".join(lines) + "\n")
        draft.rename(draft.with_suffix(".csv"))

    def start(self, *arguments, under=()):
        command = [*under, SUBAK, *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=pipe, stderr=pipe, text=True)

    def run(self, *arguments, allowed=(0,), under=()):
        process = self.start(*arguments, under=under)
        out, err = process.communicate()
        assert process.returncode in allowed, f"{arguments} exited {process.returncode}: {err}"
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def shown(self):
        """The rows of each file of the plain view, which fails if one is not whole."""
        files = [*self.lake.glob("events/**/*.parquet"), *self.lake.glob("features/**/*.parquet")]
        return {file.relative_to(self.lake): duckdb.read_parquet(str(file)).fetchall() for file in files}

    def assert_equals_oracle(self):
        spend = defaultdict(lambda: [0, 0])
        for customer, _, placed, total in self.orders.values():
            for day in DAYS[DAYS.index(placed) :]:
                spend[day, customer][0] += total if (day - placed).days < 2 else 0
                spend[day, customer][1] += total
        assert self.query("SELECT snapshot_date, customer, spend_2d, spend_all FROM customer") == as_text(spend)
        assert self.query("SELECT id, customer, region, placed, total FROM orders") == as_text(
            {(order,): values for order, values in self.orders.items()}
        )
        assert len(self.run("history", "orders", "--format", "csv").stdout.splitlines()) == 1 + self.deliveries
        self.run("verify")

    def query(self, sql):
        return sorted(csv.reader(self.run("query", sql, "--format", "csv").stdout.splitlines()[1:]))


def as_text(rows):
    return sorted([str(value) for value in (*key, *values)] for key, values in rows.items())
