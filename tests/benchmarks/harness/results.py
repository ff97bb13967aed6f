"""What was measured, kept as JSON so that separate invocations add up."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

from harness.measuring import Sample


@dataclass(frozen=True)
class Target:
    """The least that the fastest of `peers` may take, in multiples of Subak's time; or the most `seconds` for Subak."""

    peers: tuple[str, ...] = ()
    ratio: float | None = None
    seconds: float | None = None


@dataclass
class Timing:
    """`values` says how a peer's output compared with Subak's: "equal", the difference, or nothing if unchecked."""

    version: str
    samples: list[Sample] = field(default_factory=list)
    values: str = ""

    @property
    def seconds(self) -> float:
        return median(sample.seconds for sample in self.samples)

    @property
    def peak_bytes(self) -> int:
        return max(sample.peak_bytes or 0 for sample in self.samples)

    @property
    def timed_out(self) -> bool:
        return any(sample.timed_out for sample in self.samples)


@dataclass
class Result:
    job: str
    scale: float
    title: str
    machine: str
    targets: tuple[Target, ...]
    timings: dict[str, Timing] = field(default_factory=dict)


def read(file: Path) -> list[Result]:
    results = []
    for saved in json.loads(file.read_text()) if file.exists() else []:
        targets = tuple(Target(tuple(it["peers"]), it["ratio"], it["seconds"]) for it in saved["targets"])
        timings = {
            who: Timing(it["version"], [Sample(**sample) for sample in it["samples"]], it["values"])
            for who, it in saved["timings"].items()
        }
        results.append(Result(**saved | {"targets": targets, "timings": timings}))
    return results


def earlier_timings(file: Path, job: str, scale: float) -> dict[str, Timing]:
    return next((result.timings for result in read(file) if (result.job, result.scale) == (job, scale)), {})


def save(file: Path, result: Result) -> None:
    results = {(each.job, each.scale): each for each in [*read(file), result]}
    unfinished = file.with_suffix(".unfinished")
    unfinished.write_text(json.dumps([asdict(each) for each in results.values()], indent=1))
    unfinished.replace(file)
