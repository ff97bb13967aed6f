"""Real processes are killed and raced. SUBAK_KILLS, SUBAK_RACERS and SUBAK_ROUNDS make these tests longer."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
import servers
from shop import RETRY, RUN, VACUUM, Shop

KILLS = int(os.environ.get("SUBAK_KILLS", 6))
RACERS = int(os.environ.get("SUBAK_RACERS", 3))
ROUNDS = int(os.environ.get("SUBAK_ROUNDS", 1))


def work_of(shop, *arguments):
    """The processor time that a command takes, which unlike the clock's does not depend on the machine's load."""
    before = os.times()
    shop.run(*arguments)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def kill_after(process, work):
    """Whether the signal came in time."""
    watched = psutil.Process(process.pid)
    with suppress(psutil.NoSuchProcess):
        while process.poll() is None and sum(watched.cpu_times()[:2]) < work:
            time.sleep(0.002)
    process.kill()
    _, errors = process.communicate()
    assert process.returncode in (0, -signal.SIGKILL), errors
    return process.returncode != 0


def test_killed_runs_and_vacuums_lose_nothing(tmp_path):
    shop, chance = Shop(tmp_path), random.Random(2)
    shop.deliver()
    shop.run(*RUN)
    shop.deliver()
    work = {command: work_of(shop, *command) for command in (RUN, VACUUM)}
    starting = work_of(shop, "pin")
    snapshots = {path for path in shop.shown() if path.parts[0] == "features"}

    kills = 0
    while kills < KILLS:
        if chance.random() < 0.5:
            shop.deliver()
        command = VACUUM if chance.random() < 0.2 else RUN
        kills += kill_after(shop.start(*command), chance.uniform(starting * 0.9, work[command] * 1.05))
        assert snapshots <= shop.shown().keys()

    shop.run(*RUN)
    shop.assert_equals_oracle()


@pytest.fixture(params=["folder", pytest.param("s3", marks=pytest.mark.s3)])
def shop(request, tmp_path):
    if request.param == "folder":
        yield Shop(tmp_path)
    else:
        with servers.s3(tmp_path, "lakes") as variables:
            yield Shop(tmp_path, LAKE="s3://lakes/shop", SUBAK_CACHE_DIR=str(tmp_path / "cache"), **variables)


def test_racing_runs_deliveries_and_vacuums_end_right(shop):
    def race():
        for _ in range(ROUNDS):
            shop.run(*RUN, allowed=(0, RETRY))

    shop.deliver()
    shop.run(*RUN)
    shop.deliver()
    with ThreadPoolExecutor(RACERS) as pool:
        racers = []
        for _ in range(RACERS):
            racers.append(pool.submit(race))
            shop.deliver()
        while not all(racer.done() for racer in racers):
            shop.run(*VACUUM, allowed=(0, RETRY))
            shop.deliver()
    for racer in racers:
        racer.result()

    shop.run(*RUN)
    shop.assert_equals_oracle()
