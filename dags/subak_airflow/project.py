"""The outline of `subak.yml` that shapes the DAGs. The tasks check the rest when they start."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import NoReturn

import pendulum
from croniter import croniter
from pendulum.tz.timezone import Timezone
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

_NAME = re.compile(r"\w[\w.-]*")
_OFFSET = re.compile(r"Z|UT|(?:UTC?|GMT)?([+-]\d\d?)(?::?00)?")
_DURATION = re.compile(r"(\d+) ?([smhd])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_NULL = "tag:yaml.org,2002:null"
_VARIABLE = re.compile(r"\$\{(\w+)")


class ProjectError(Exception):
    """The project file cannot be turned into DAGs. The message starts with the file and line."""


@dataclass(frozen=True)
class FeatureSet:
    name: str
    description: str
    wait: timedelta
    shards: int
    """1 when the set is computed whole."""


@dataclass(frozen=True)
class Source:
    name: str
    description: str
    feature_sets: tuple[FeatureSet, ...]


@dataclass(frozen=True)
class Project:
    folder: Path
    name: str
    description: str
    zone: Timezone
    schedule: str
    sources: tuple[Source, ...]
    variables: tuple[str, ...]
    """The environment variables that the file refers to."""


def read_project(folder: Path) -> Project:
    file = folder / "subak.yml"
    try:
        text = file.read_text(encoding="utf-8-sig")
        top = _Section(file, YAML().compose(text), line=1)
    except (OSError, UnicodeError) as error:
        raise ProjectError(f"{file}: cannot be read: {error}") from None
    except MarkedYAMLError as error:
        # The parser's whole message quotes the file, which may hold a password.
        raise ProjectError(f"{file}:{error.problem_mark.line + 1}: {error.problem}") from None

    sources = dict(top.named("sources"))
    if not sources:
        top.refuse("sources", "a project needs at least one entry in `sources`")
    sets: dict[str, list[FeatureSet]] = {name: [] for name in sources}
    for name, section in top.named("feature_sets"):
        source = section.text("source")
        if source not in sources:
            section.refuse("source", f"unknown source `{source}`{_nearest(source, list(sources))}")
        if name in sources:
            section.refuse(name, f"`{name}` names both a source and a feature set")
        shards = _shards(sources[source], section)
        sets[source].append(FeatureSet(name, section.text("description", ""), _wait(section), shards))

    return Project(
        folder=folder,
        name=top.checked_name("name", top.text("name")),
        description=top.text("description", ""),
        zone=_zone(top),
        schedule=_schedule(top),
        sources=tuple(
            Source(name, section.text("description", ""), tuple(sets[name])) for name, section in sources.items()
        ),
        variables=tuple(sorted(set(_VARIABLE.findall(text)))),
    )


class _Section:
    """A YAML map that knows where it stands in the file. As for the tasks, values are text and a null is left out."""

    def __init__(self, file: Path, node: Node | None, line: int) -> None:
        if node is not None and not isinstance(node, MappingNode):
            raise ProjectError(f"{file}:{line}: expected a map of keys and values")
        entries = node.value if node else []
        self.file = file
        self.values: dict[str, Node] = {str(key.value): value for key, value in entries if value.tag != _NULL}
        self.lines: dict[str, int] = {str(key.value): key.start_mark.line + 1 for key, _ in entries}
        self.line = line

    def line_of(self, key: str) -> int:
        return self.lines.get(key, self.line)

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise ProjectError(f"{self.file}:{self.line_of(key)}: {problem}") from None

    def text(self, key: str, default: str | None = None) -> str:
        node = self.values.get(key)
        if node is None:
            return self.refuse(key, f"`{key}` is missing") if default is None else default
        if not isinstance(node, ScalarNode):
            self.refuse(key, f"`{key}` must be one value")
        return str(node.value)

    def texts(self, key: str) -> list[str]:
        node = self.values.get(key)
        return [item.value for item in node.value] if isinstance(node, SequenceNode) else [self.text(key)]

    def checked_name(self, key: str, name: str) -> str:
        if not _NAME.fullmatch(name):
            self.refuse(key, f"`{name}` cannot name a DAG or task: use letters, digits, `_`, `.` and `-`")
        return name

    def section(self, key: str) -> "_Section":
        return _Section(self.file, self.values.get(key), self.line_of(key))

    def named(self, key: str) -> Iterator[tuple[str, "_Section"]]:
        entries = self.section(key)
        for name in entries.values:
            yield entries.checked_name(name, name), entries.section(name)


def _nearest(word: str, choices: list[str]) -> str:
    return "".join(f"; did you mean `{match}`?" for match in difflib.get_close_matches(word, choices, n=1))


def _zone(top: _Section) -> Timezone:
    name = top.text("timezone", "UTC")
    if offset := _OFFSET.fullmatch(name):
        # These zones' signs are the other way round.
        name = f"Etc/GMT{-int(offset[1] or 0):+}"
    try:
        return Timezone(name)
    except ValueError:
        top.refuse("timezone", f"unknown timezone `{name}`{_nearest(name, list(pendulum.timezones()))}")


def _schedule(top: _Section) -> str:
    schedule = top.text("schedule", "0 6 * * *")
    if not croniter.is_valid(schedule):
        top.refuse("schedule", f'`{schedule}` is no cron expression, such as "0 6 * * *"')
    return schedule


def _wait(feature_set: _Section) -> timedelta:
    duration = _DURATION.fullmatch(feature_set.text("wait", "0h"))
    if not duration:
        feature_set.refuse("wait", "`wait` must be a duration, such as 30m, 6h or 1d")
    return timedelta(**{_UNITS[duration[2]]: int(duration[1])})


def _shards(source: _Section, feature_set: _Section) -> int:
    """The same rule as `FeatureSet.shardCount` in Java."""
    if "shards" not in source.values or "sql" in feature_set.values:
        return 1
    shards = source.section("shards")
    count = shards.text("count")
    if not count.isdecimal() or int(count) < 1:
        shards.refuse("count", "`count` must be a whole number, 1 or more")
    return int(count) if shards.text("by") in feature_set.texts("entity") else 1
