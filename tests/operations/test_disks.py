"""A disk that is full, read-only or another user's gives a clear message, and the lake stays as it was."""

import os
import shutil
import subprocess

import pytest
from shop import RETRY, RUN, VACUUM, Shop

pytestmark = pytest.mark.root

# Root without the rights that let it pass over a file's owner.
AS_A_STRANGER = ("setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner")


@pytest.fixture
def shop(tmp_path):
    """Published on a small disk of its own, with a delivery waiting."""
    shop = Shop(tmp_path)
    shop.lake.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m,mode=755", "tmpfs", shop.lake], check=True)
    try:
        shop.deliver()
        shop.run(*RUN)
        shop.deliver()
        yield shop
    finally:
        subprocess.run(["umount", shop.lake], check=True)


def contents(shop):
    return {file: file.read_bytes() for file in shop.lake.rglob("*") if file.is_file()}


def assert_refused(outcome, cause):
    assert cause in outcome.stderr
    assert "\tat " not in outcome.stderr


def leave_free(shop, size):
    filler = shop.lake / "filler"
    filler.unlink(missing_ok=True)
    filler.write_bytes(bytes(shutil.disk_usage(shop.lake).free - size))


def test_a_full_disk(shop):
    leave_free(shop, 0)
    before = contents(shop)
    assert_refused(shop.run(*RUN, allowed=[RETRY]), "No space left on device")
    assert contents(shop) == before

    # The disk fills at a later point each time.
    size = 0
    while True:
        size += int(os.environ.get("SUBAK_DISK_STEP", 32768))
        leave_free(shop, size)
        outcome = shop.run(*RUN, allowed=[0, RETRY])
        if outcome.returncode == 0:
            break
        assert_refused(outcome, "No space left on device")
        assert {path for path in before if path.is_relative_to(shop.lake / "features")} <= contents(shop).keys()
    shop.assert_equals_oracle()


@pytest.mark.parametrize("cause", ["Read-only file system", "permission denied"])
def test_a_lake_that_cannot_be_written_can_still_be_read(shop, cause):
    shop.run("extract")
    shop.run("merge-partition")
    if cause == "permission denied":
        subprocess.run(["chown", "-R", "nobody", shop.lake], check=True)
    else:
        subprocess.run(["mount", "-o", "remount,ro", shop.lake], check=True)
    before = contents(shop)

    for command in (RUN, VACUUM):
        outcome = shop.run(*command, allowed=[RETRY], under=AS_A_STRANGER)
        assert_refused(outcome, cause)
        assert str(shop.lake) in outcome.stderr
    for command in (("verify", "--recompute"), ("query", "FROM customer"), ("plan",)):
        shop.run(*command, under=AS_A_STRANGER)
    assert contents(shop) == before
