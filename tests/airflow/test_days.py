from datetime import date, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from airflow.sdk.exceptions import AirflowFailException

from subak_airflow.days import Days, backfill_days, daily_days

JAKARTA, LOS_ANGELES = "Asia/Jakarta", "America/Los_Angeles"


def days_of(zone, run_type, day=None, **times):
    moments = {name: datetime.fromisoformat(f"{text}+00:00") for name, text in times.items()}
    run = SimpleNamespace(run_type=run_type, **{"logical_date": None, **moments})
    return str(daily_days({"dag": SimpleNamespace(timezone=ZoneInfo(zone)), "dag_run": run, "params": {"day": day}}))


@pytest.mark.parametrize("run_type", ["scheduled", "backfill"])
@pytest.mark.parametrize(
    ("zone", "start", "end", "expected"),
    [
        ("UTC", "2026-11-04T06:00", "2026-11-05T06:00", "2026-11-04"),
        (JAKARTA, "2026-11-03T23:00", "2026-11-04T23:00", "2026-11-04"),
        (LOS_ANGELES, "2026-11-01T06:00", "2026-11-02T07:00", "2026-10-31"),
        (LOS_ANGELES, "2026-03-08T08:00", "2026-03-09T07:00", "2026-03-08"),
        ("UTC", "2026-11-06T06:00", "2026-11-09T06:00", "2026-11-06 to 2026-11-08"),
        ("UTC", "2026-11-04T06:00", "2026-11-04T18:00", "2026-11-04"),
    ],
)
def test_a_run_on_the_schedule_covers_the_local_days_of_its_interval(run_type, zone, start, end, expected):
    assert days_of(zone, run_type, logical_date=start, data_interval_end=end) == expected


def test_a_backfill_ignores_the_day_left_in_an_earlier_runs_conf():
    times = {"logical_date": "2026-11-04T06:00", "data_interval_end": "2026-11-05T06:00"}
    assert days_of("UTC", "backfill", day="2026-01-01", **times) == "2026-11-04"


@pytest.mark.parametrize(("zone", "expected"), [("UTC", "2026-11-03"), (JAKARTA, "2026-11-04")])
def test_an_undated_run_is_for_the_local_yesterday(zone, expected):
    now = "2026-11-04T20:00"
    assert days_of(zone, "manual", run_after=now) == expected
    assert days_of(zone, "manual", run_after=now, logical_date=now) == expected
    assert days_of(zone, "manual", queued_at=now, logical_date=now) == expected


def test_a_manual_run_takes_its_day_then_its_logical_date():
    times = {"logical_date": "2026-11-02T03:00", "run_after": "2026-12-01T00:00"}
    assert days_of(LOS_ANGELES, "manual", **times) == "2026-11-01"
    assert days_of(LOS_ANGELES, "manual", day="2026-10-05", **times) == "2026-10-05"


def test_a_wait_is_elapsed_time_across_a_clock_change():
    day = Days(date(2026, 10, 31), date(2026, 10, 31))
    assert day.closing_time(ZoneInfo(LOS_ANGELES), timedelta(hours=6)).isoformat() == "2026-11-01T13:00:00+00:00"


def test_a_backwards_range_fails_for_good():
    with pytest.raises(AirflowFailException, match="is after `to`"):
        backfill_days({"params": {"from": "2026-11-04", "to": "2026-11-03"}})
