from datetime import date, timedelta

import pytest

from subak_airflow.command import Command
from subak_airflow.days import Days
from subak_airflow.parts import backfill_parts, block_of

WEEK = Days(date(2026, 11, 1), date(2026, 11, 7))


def command_lines(parts):
    return [" ".join(Command("compute-features").arguments(WEEK, part)[1:-1]) for part in parts]


def test_a_short_unsharded_range_is_not_split():
    assert backfill_parts(WEEK, shards=1, block_days=7, most_parts=1024) == []


def test_shards_of_one_block_also_mend_what_is_stale_outside_it():
    assert command_lines(backfill_parts(WEEK, shards=2, block_days=7, most_parts=1024)) == [
        "--from=2026-11-01 --to=2026-11-07 --shard=0",
        "--from=2026-11-01 --to=2026-11-07 --shard=1",
    ]


def test_blocks_keep_to_their_own_days():
    assert command_lines(backfill_parts(WEEK, shards=1, block_days=3, most_parts=1024)) == [
        "--from=2026-11-01 --to=2026-11-03 --only-selected",
        "--from=2026-11-04 --to=2026-11-06 --only-selected",
        "--date=2026-11-07 --only-selected",
    ]


@pytest.mark.parametrize("shards", [1, 3, 64, 500])
def test_ten_years_fit_airflows_map_limit_with_each_shard_and_day_once(shards):
    days = Days(date(2016, 1, 1), date(2025, 12, 31))
    parts = backfill_parts(days, shards, block_days=1, most_parts=1024)
    assert len(parts) <= 1024
    blocks = [block_of(part) for part in parts if part.get("shard", 0) == shards - 1]
    covered = [block.first + timedelta(days=offset) for block in blocks for offset in range(len(block))]
    assert covered == [days.first + timedelta(days=offset) for offset in range(3653)]
    assert len(parts) == shards * len(blocks)
