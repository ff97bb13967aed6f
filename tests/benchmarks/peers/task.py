"""The work, as Subak and every peer are given it. Peers have environments of their own, so this imports nothing."""

import pickle
import sys
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

Action = Literal["load", "backfill", "day", "training-set"]

EVENTS = Path("lake/events/activity")
FEATURES = Path("lake/features/profile")
LABELS = Path("labels.parquet")
TRAINING_SET = Path("training/part-0.parquet")
ALL = 100_000
"""The window that has no start, as a number of days."""


@dataclass(frozen=True)
class Source:
    columns: dict[str, str]
    key: tuple[str, ...]
    time: str
    entity: str


@dataclass(frozen=True)
class Feature:
    name: str
    agg: str
    of: str | None
    window: int
    where: str | None = None

    @property
    def window_name(self) -> str:
        return "all" if self.window == ALL else f"{self.window}d"

    @property
    def column(self) -> str:
        return f"{self.name}_{self.window_name}"

    @property
    def training_column(self) -> str:
        return f"{FEATURES.name}__{self.column}"

    @property
    def starts_at_zero(self) -> bool:
        return self.agg in ("count", "sum")


@dataclass(frozen=True)
class Task:
    """`load` takes the whole inbox, `day` upserts `delivery` and then computes, and `backfill` only computes."""

    action: Action
    source: Source
    features: tuple[Feature, ...] = ()
    days: tuple[date, ...] = ()
    delivery: str = ""

    @property
    def longest_window(self) -> int:
        return max(feature.window for feature in self.features)

    def sum_and_count(self, feature: Feature) -> list[str]:
        """The columns whose quotient is this feature, if it is an average and both are computed anyway."""
        same_rows = (feature.window, feature.where)
        columns = {it.agg: it.column for it in self.features if (it.window, it.where) == same_rows}
        return [columns["sum"], columns["count"]] if feature.agg == "avg" and {"sum", "count"} <= set(columns) else []

    def event_files(self, first: date, last: date) -> list[str]:
        """Only the partitions that the snapshots from `first` to `last` read."""
        start, end = partition(first - timedelta(self.longest_window - 1)), partition(last)
        return [str(file) for folder in sorted(EVENTS.iterdir()) if start <= folder <= end for file in folder.iterdir()]


def given() -> Task:
    task: Task = pickle.loads(Path(sys.argv[1]).read_bytes())
    return task


def partition(day: date) -> Path:
    return EVENTS / f"event_date={day}"


def snapshot(day: date) -> Path:
    return FEATURES / f"snapshot_date={day}"


def file_in(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / "part-0.parquet"


def replace_partition(day: date, new_file: Path) -> None:
    for old_file in partition(day).glob("*"):
        old_file.unlink()
    new_file.rename(file_in(partition(day)))
