"""Runs a job's contenders in turn, and compares what they wrote."""

import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from harness import results
from harness.agreement import difference
from harness.jobs import Job
from harness.measuring import Failed, Sample
from harness.peer_programs import Peers
from harness.results import Result, Timing
from harness.routes import CommandLine, Route
from harness.states import States, link_tree, remove
from harness.steps import PeerCall, SubakCall


@dataclass
class Contest:
    """A contender that is left out keeps its earlier timing, and its earlier output is still compared."""

    work: Path
    scale: float
    command: CommandLine
    route: Route
    through: str
    peer_limit: float

    def __post_init__(self) -> None:
        self.folder = self.work / f"scale-{self.scale:g}"
        self.peers = Peers(self.work / "environments")
        self.states = States(self.folder, self._prepare)
        self.version = self.command.version()

    def run(self, job: Job, contenders: list[str], repeats: int) -> tuple[Result, bool]:
        """Also says whether every contender ran and agreed."""
        timings: dict[str, Timing] = {}
        failed = set()
        for _ in range(max(repeats, job.least_repeats)):
            for who in contenders:
                is_subak = isinstance(job.steps[who].call, SubakCall)
                name = f"{who}@{self.through}" if is_subak and self.through != "cli" else who
                if name in failed or (name in timings and timings[name].timed_out):
                    continue
                try:
                    sample = self._time(job, who, name)
                except Failed as failure:
                    print(f"  {name} FAILED: {failure}", file=sys.stderr)
                    failed.add(name)
                    continue
                if name not in timings:
                    timings[name] = Timing(self.version if is_subak else self.peers.version(who))
                timings[name].samples.append(sample)
        file = self.work / "results.json"
        timings = results.earlier_timings(file, job.name, self.scale) | timings
        timings = {name: timing for name, timing in timings.items() if name not in failed}
        agreed = self._compare(job, timings)
        result = Result(job.name, self.scale, job.title, _machine(), job.targets, timings)
        results.save(file, result)
        return result, agreed and not failed

    def _time(self, job: Job, who: str, name: str) -> Sample:
        sample = self.states.run(job.steps[who], self._launch)
        print(f"  {name} {'stopped after ' if sample.timed_out else ''}{sample.seconds:.2f} s", file=sys.stderr)
        remove(self._output(job, name))
        for part in () if sample.timed_out or who in ("writer", "subak-small") else job.compared:
            if not (self.states.trial / part).exists():
                raise Failed(f"it wrote no {part}")
            link_tree(self.states.trial / part, self._output(job, name) / part)
        return sample

    def _compare(self, job: Job, timings: dict[str, Timing]) -> bool:
        ours = self._output(job, "subak" if self.through == "cli" else f"subak@{self.through}")
        agreed = True
        for name, timing in timings.items():
            theirs = self._output(job, name)
            if theirs != ours and ours.exists() and theirs.exists():
                found = next(filter(None, (difference(ours / it, theirs / it, job.order) for it in job.compared)), None)
                timing.values = f"**differ**: {found}" if found else "equal"
                if found:
                    print(f"  {name} DIFFERS: {found}", file=sys.stderr)
                    agreed = False
        return agreed

    def _output(self, job: Job, name: str) -> Path:
        return self.folder / "outputs" / job.name / name

    def _launch(self, call: SubakCall | PeerCall, folder: Path) -> Sample:
        if isinstance(call, PeerCall):
            return self.peers.launch(call, folder, self.peer_limit)
        return self.route.launch(call, folder)

    def _prepare(self, call: SubakCall | PeerCall, folder: Path) -> Sample:
        if isinstance(call, PeerCall):
            return self.peers.launch(call, folder, None)
        return self.command.launch(call, folder)


def _machine() -> str:
    facts = Path("/proc/cpuinfo")
    lines = facts.read_text().splitlines() if facts.exists() else []
    processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    return (
        f"{os.cpu_count()} cores of {processor}, {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}"
    )
