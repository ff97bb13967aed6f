"""Which local days a DAG run is for. Airflow's `ds` cannot say: it is a UTC date, and some runs have none."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from airflow.providers.common.compat.sdk import AirflowFailException

_ONE_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Days:
    """From `first` to `last`, inclusive."""

    first: date
    last: date

    def __len__(self) -> int:
        return (self.last - self.first).days + 1

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"

    def arguments(self) -> list[str]:
        if self.first == self.last:
            return [f"--date={self.first}"]
        return [f"--from={self.first}", f"--to={self.last}"]

    def blocks(self, length: int) -> list["Days"]:
        starts = (self.first + timedelta(days=offset) for offset in range(0, len(self), length))
        return [Days(start, min(start + timedelta(days=length - 1), self.last)) for start in starts]

    def closing_time(self, zone: tzinfo, wait: timedelta) -> datetime:
        # Through UTC, so that `wait` is elapsed time on the night of a clock change too.
        return datetime.combine(self.last + _ONE_DAY, time(), zone).astimezone(UTC) + wait


DaysOfRun = Callable[[Mapping[str, Any]], Days]


def daily_days(context: Mapping[str, Any]) -> Days:
    zone = context["dag"].timezone
    run = context["dag_run"]
    dated = run.logical_date and run.logical_date.astimezone(zone).date()
    if run.run_type in ("scheduled", "backfill"):
        # A schedule that passes over days, such as weekdays only, must leave no gap.
        return Days(dated, max(dated, run.data_interval_end.astimezone(zone).date() - _ONE_DAY))

    if chosen := context["params"].get("day"):
        day = date.fromisoformat(chosen)
    else:
        # Airflow 2 has no `run_after`. It dates an undated run "now", as Airflow 3's trigger form does.
        today = (getattr(run, "run_after", None) or run.queued_at).astimezone(zone).date()
        day = dated if dated and dated != today else today - _ONE_DAY
    return Days(day, day)


def backfill_days(context: Mapping[str, Any]) -> Days:
    days = Days(date.fromisoformat(context["params"]["from"]), date.fromisoformat(context["params"]["to"]))
    if days.last < days.first:
        raise AirflowFailException(f"`from` ({days.first}) is after `to` ({days.last})")
    return days
