"""A step is one command, run on the folder that another step left. Prepared states and timed work are both steps."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from harness.data import Data
from harness.shapes import LAST_DAY, LATE_DAYS, Shape, days_through
from peers.task import EVENTS, FEATURES, LABELS, TRAINING_SET, Action, Feature, Task

ROOT = Path(__file__).parents[3]
EXAMPLE_DATES = ("--from", "2026-11-01", "--to", "2026-11-05")
_PARAMETERS = {"percentile": {"p": 0.9}} | {f"{end}_k": {"k": 3} for end in ("first", "last", "top", "bottom")}


@dataclass(frozen=True)
class SubakCall:
    """`load` stands for a run of a project with no feature sets: `extract` and `merge-partition`."""

    arguments: tuple[str, ...]
    memory: str | None = None


@dataclass(frozen=True)
class PeerCall:
    peer: str
    task: Task


@dataclass(frozen=True)
class Step:
    """`state` names the folder that the step leaves, if other steps start from it. `arrange` is never timed."""

    call: SubakCall | PeerCall
    after: Step | None = None
    arrange: Callable[[Path], object] = lambda folder: None
    state: str | None = None


@dataclass(frozen=True)
class Workload:
    """The steps of one shape with one set of features. `who` is "subak", or a peer."""

    data: Data
    shape: Shape
    features: tuple[Feature, ...] = ()
    variant: str = "plain"
    memory: str | None = None

    def load(self, who: str) -> Step:
        def arrange(folder: Path) -> None:
            self._write_project(folder, ())
            for file in self.data.history(self.shape):
                _link(file, folder / "inbox" / file.name)

        task = Task("load", self.shape.source, delivery=f"inbox/*.{self.shape.format}")
        return Step(self._call(who, task, "load"), None, arrange, f"{who}/{self.shape.name}")

    def backfill(self, who: str, count: int) -> Step:
        days = self.shape.last_days(count)
        call = self._call(who, self._task("backfill", days), "run", "--from", str(days[0]), "--to", str(days[-1]))
        loaded = self.load("subak" if who == "subak" else "duckdb")
        state = f"subak/{self.shape.name}-{self.variant}-{count}" if who == "subak" else None
        return Step(call, loaded, lambda folder: self._write_project(folder, self.features), state)

    def writer(self, count: int) -> Step:
        task = self._task("backfill", self.shape.last_days(count))
        return Step(PeerCall("writer", task), self.backfill("subak", count))

    def day(self, who: str, late: bool) -> Step:
        """Follows a usual day, so that whatever Subak keeps between runs is as it would be on any night."""
        day = LAST_DAY + timedelta(1)
        if who == "subak":
            before = self._day(who, self.backfill(who, LATE_DAYS), day, True, (day,))
            before = replace(before, state=f"subak/{self.shape.name}-{self.variant}-next-day")
        else:
            before = replace(
                self._day("duckdb", self.load("duckdb"), day, True, ()), state=f"duckdb/{self.shape.name}-next-day"
            )
        return self._day(who, before, day + timedelta(1), late, self.redone_days(late))

    def redone_days(self, late: bool) -> tuple[date, ...]:
        return days_through(LAST_DAY + timedelta(2), LATE_DAYS + 1 if late else 1)

    def training_set(self, who: str, labels: int, days: int) -> Step:
        """Everyone reads the snapshots that Subak published."""

        def arrange(folder: Path) -> None:
            _link(self.data.labels(self.shape, labels, days), folder / LABELS)
            (folder / TRAINING_SET).parent.mkdir()

        task, published = self._task("training-set", ()), self.backfill("subak", days)
        if who == "feast":
            published = Step(PeerCall("feast-prepare", task), published, state=f"feast/{self.shape.name}")
        options = f"--labels {LABELS} --time label_ts --feature-set {FEATURES.name} --values restated"
        return Step(
            self._call(who, task, "training-set", *options.split(), f"--out={TRAINING_SET}"), published, arrange
        )

    def _day(self, who: str, before: Step, day: date, late: bool, redone: tuple[date, ...]) -> Step:
        delivery = f"inbox/{day}.csv"
        call = self._call(who, replace(self._task("day", redone), delivery=delivery), "run", "--date", str(day))
        return Step(call, before, lambda folder: _link(self.data.next_day(self.shape, day, late), folder / delivery))

    def _task(self, action: Action, days: tuple[date, ...]) -> Task:
        return Task(action, self.shape.source, self.features, days)

    def _call(self, who: str, task: Task, *arguments: str) -> SubakCall | PeerCall:
        return SubakCall(arguments, self.memory) if who == "subak" else PeerCall(who, task)

    def _write_project(self, folder: Path, features: tuple[Feature, ...]) -> None:
        source = self.shape.source
        definitions: dict[str, dict[str, object]] = {}
        for each in features:
            windows = [other.window_name for other in features if other.name == each.name]
            settings = {"agg": each.agg, "of": each.of, "where": each.where, **_PARAMETERS.get(each.agg, {})}
            definitions[each.name] = {name: value for name, value in settings.items() if value} | {"windows": windows}
        table = {"files": "inbox/*", "columns": source.columns, "key": source.key, "time": source.time}
        project: dict[str, object] = {"name": "shop", "sources": {EVENTS.name: table}}
        if features:
            profile = {"source": EVENTS.name, "entity": source.entity, "features": definitions, "checks": ["not_empty"]}
            project["feature_sets"] = {FEATURES.name: profile}
        # The old file is a link to a kept state's.
        (folder / "subak.yml").unlink(missing_ok=True)
        (folder / "subak.yml").write_text(json.dumps(project, indent=1))


def example(data: Data) -> Step:
    def arrange(folder: Path) -> None:
        shutil.copy(ROOT / "examples/orders/subak.yml", folder)
        for file in data.example(ROOT / "examples/orders/inbox"):
            _link(file, folder / "inbox" / file.name)

    return Step(SubakCall(("run", *EXAMPLE_DATES)), None, arrange, "subak/example")


def aged(published: Step, manifests: int, days: int) -> Step:
    """The same lake with the manifests and the run log of years, which would take hours to make run by run."""

    def arrange(folder: Path) -> None:
        program, libraries = Path(__file__).with_name("AgeLake.java"), ROOT / "java-tasks/cli/target/lib/*"
        subprocess.run(["java", "-cp", libraries, program, folder / "lake", str(manifests), str(days)], check=True)

    return Step(SubakCall(("run",)), published, arrange, f"{published.state}-aged")


def _link(file: Path, name: Path) -> None:
    """Symbolic, because each new hard link would give the file a new change time, and Subak would read it again."""
    name.parent.mkdir(exist_ok=True)
    name.symlink_to(file)
