"""The pieces of one feature set's computation that Airflow maps over workers."""

import math
from datetime import date
from typing import TypedDict

from subak_airflow.days import Days


class Part(TypedDict, total=False):
    """Plain JSON, since it passes through XCom. With no `block`, it covers all the run's days."""

    shard: int
    block: list[str]


def shard_parts(shards: int) -> list[Part]:
    return [Part(shard=shard) for shard in range(shards)] if shards > 1 else []


def backfill_parts(days: Days, shards: int, block_days: int, most_parts: int) -> list[Part]:
    """Empty when there is nothing to split. Blocks grow as needed to stay within `most_parts`."""
    most_blocks = max(1, most_parts // shards)
    blocks = days.blocks(max(block_days, math.ceil(len(days) / most_blocks)))
    if len(blocks) == 1:
        return shard_parts(shards)
    return [
        {**shard, "block": [str(block.first), str(block.last)]}
        for block in blocks
        for shard in shard_parts(shards) or [Part()]
    ]


def block_of(part: Part) -> Days | None:
    return Days(*map(date.fromisoformat, part["block"])) if "block" in part else None


def describe(part: Part) -> str:
    block = block_of(part)
    words = ([str(block)] if block else []) + ([f"shard {part['shard']}"] if "shard" in part else [])
    return ", ".join(words)
