"""Waiting for a day to close."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.providers.common.compat.sdk import AirflowFailException, BaseSensorOperator, Context

from subak_airflow.days import daily_days

_LONGEST_LEAD = timedelta(days=7)


class DayClosedSensor(BaseSensorOperator):
    """Gives its worker back, and asks to be woken when the day closes."""

    def __init__(self, *, wait: timedelta, **kwargs: Any) -> None:
        super().__init__(mode="reschedule", timeout=wait + 2 * _LONGEST_LEAD, **kwargs)
        self.wait = wait

    def poke(self, context: Context) -> bool:
        days = daily_days(context)
        closing_time = days.closing_time(context["dag"].timezone, self.wait)
        self.log.info("This run is for %s, which closes at %s", days, closing_time.isoformat())
        remaining = closing_time - datetime.now(UTC)
        if remaining > self.wait + _LONGEST_LEAD:
            raise AirflowFailException(f"{days.last} is over a week away; check the run's date")
        self.poke_interval = max(remaining.total_seconds(), 1)
        return remaining <= timedelta(0)
