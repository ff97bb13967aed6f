"""A task's command line, built once for every runner."""

from dataclasses import dataclass

from subak_airflow.days import Days
from subak_airflow.parts import Part, block_of

_TASKS = ("extract", "merge-partition", "compute-features", "validate", "publish-manifest")


@dataclass(frozen=True)
class Command:
    name: str
    options: tuple[str, ...] = ()

    @property
    def image(self) -> str:
        return self.name if self.name in _TASKS else "cli"

    def arguments(self, days: Days | None, part: Part) -> list[str]:
        """What follows `subak`."""
        arguments = [self.name, *self.options]
        if block := block_of(part):
            # Otherwise every block would also compute the stale snapshots of all the others.
            arguments += [*block.arguments(), "--only-selected"]
        elif days:
            arguments += days.arguments()
        if "shard" in part:
            arguments.append(f"--shard={part['shard']}")
        return [*arguments, "--json"]

    def image_arguments(self, arguments: list[str]) -> list[str]:
        """A task's image is its command already; `cli` has to be told."""
        return arguments if self.image == "cli" else arguments[1:]
