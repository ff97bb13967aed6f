"""Runs the `console` blocks of the manual as they are written.

A line that starts with `$ ` is a command, and one that starts with `> ` continues it. The lines below it, if there are
any, are its whole stdout, in which `...` stands for any text. A page's commands share one shell, which starts in a
folder that holds the launcher and a copy of the examples.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```console\n(.*?)^```", re.DOTALL | re.MULTILINE)
STEP = re.compile(r"^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)
END_OF_STEP = "\x1e"


def steps_of(page):
    return [
        (re.sub(r"\n> ?", "\n", command), output)
        for block in BLOCK.findall(page.read_text())
        for command, output in STEP.findall(block)
    ]


def copy_examples(folder):
    """Only what is committed, since whoever has tried an example has left a lake and more files in it."""
    listed = subprocess.run(["git", "ls-files", "-z", "examples"], cwd=ROOT, capture_output=True, text=True, check=True)
    for name in filter(None, listed.stdout.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)


@pytest.mark.parametrize("page", [*ROOT.glob("README.md"), ROOT / "docs/walkthrough.md"], ids=lambda page: page.name)
def test_the_commands_run_and_print_what_the_page_says(page, tmp_path):
    steps = steps_of(page)
    assert steps
    copy_examples(tmp_path)
    (tmp_path / "subak").symlink_to(ROOT / "subak")
    script = "".join(f"{command}printf '{END_OF_STEP}'\n" for command, _ in steps)
    path = os.pathsep.join([str(Path(sys.executable).parent), str(tmp_path), os.environ["PATH"]])

    shell = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )

    outputs = shell.stdout.split(END_OF_STEP)[:-1]
    assert shell.returncode == 0, f"$ {steps[len(outputs)][0]}{shell.stderr}"
    for (command, expected), output in zip(steps, outputs, strict=True):
        matches = doctest.OutputChecker().check_output(
            expected, output, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        )
        assert matches or not expected, f"$ {command}{output}\nThe page says:\n{expected}"
