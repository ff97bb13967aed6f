"""Runs steps in one trial folder, and keeps the states that later steps start from."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from harness.measuring import Failed, Sample
from harness.steps import PeerCall, Step, SubakCall

Launch = Callable[[SubakCall | PeerCall, Path], Sample]


class States:
    def __init__(self, folder: Path, prepare: Launch) -> None:
        self.kept = folder / "states"
        self.trial = folder / "trial"
        self.prepare = prepare

    def forget(self, owner: str) -> None:
        remove(self.kept / owner)

    def run(self, step: Step, launch: Launch) -> Sample:
        """Leaves the step's result in the trial folder."""
        start = self._state_after(step.after) if step.after else None
        remove(self.trial)
        if start:
            link_tree(start, self.trial)
        self.trial.mkdir(parents=True, exist_ok=True)
        step.arrange(self.trial)
        before = _stamps(start)
        # Otherwise one contender's fsync would pay for another's writes.
        os.sync()
        sample = launch(step.call, self.trial)
        if start and (changed := before - _stamps(start)):
            remove(start)
            raise Failed(f"{min(changed)[0]} was changed in place, so hard links cannot restore that state")
        if step.state and not sample.timed_out:
            unfinished = self.kept / "unfinished"
            link_tree(self.trial, unfinished)
            remove(self.kept / step.state)
            os.renames(unfinished, self.kept / step.state)
        return sample

    def _state_after(self, step: Step) -> Path:
        assert step.state, "only a step that names its state can be followed"
        if not (self.kept / step.state).exists():
            seconds = self.run(step, self.prepare).seconds
            print(f"  prepared {step.state} in {seconds:.1f} s", file=sys.stderr)
        return self.kept / step.state


def link_tree(source: Path, target: Path) -> None:
    remove(target)
    shutil.copytree(source, target, symlinks=True, copy_function=os.link)


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def _stamps(folder: Path | None) -> set[tuple[Path, int]]:
    """The size of every file. Times would not do, since a cache may touch the files that it uses."""
    return {(file, file.stat().st_size) for file in folder.rglob("*") if file.is_file()} if folder else set()
