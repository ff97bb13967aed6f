"""Times whole processes."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    """`peak_bytes` is None where the work is done in another process tree, as in a container."""

    seconds: float
    peak_bytes: int | None = None
    timed_out: bool = False


class Failed(Exception):
    """A contender gave no result."""


def measure(command: Sequence[str], folder: Path, variables: Mapping[str, str], limit: float | None = None) -> Sample:
    log, reading = folder.with_name("last.log"), folder.with_name("last.time")
    stopwatch = [sys.executable, "-IS", str(Path(__file__).with_name("stopwatch.py")), str(reading)]
    with log.open("w") as output:
        process = subprocess.Popen(
            [*stopwatch, *command],
            cwd=folder,
            env=os.environ | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        exit_code = process.wait(limit)
    except subprocess.TimeoutExpired as expired:
        return Sample(expired.timeout, timed_out=True)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    if exit_code:
        raise Failed(f"`{shlex.join(command)}` exited with {exit_code}:\n{log.read_text(errors='replace')[-3000:]}")
    seconds, peak = reading.read_text().split()
    return Sample(float(seconds), int(peak))
