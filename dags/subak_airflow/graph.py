"""The tasks inside the DAGs, and their order."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from airflow.providers.common.compat.sdk import BaseOperator, Context, TaskGroup, XComArg, chain, conf

from subak_airflow.assets import feature_set_asset
from subak_airflow.command import Command
from subak_airflow.credentials import Credential
from subak_airflow.days import DaysOfRun, backfill_days, daily_days
from subak_airflow.parts import Part, backfill_parts, shard_parts
from subak_airflow.project import FeatureSet, Project, Source
from subak_airflow.runners import Runner
from subak_airflow.sensor import DayClosedSensor


class PlanPartsOperator(BaseOperator):
    def __init__(self, *, shards: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shards = shards

    def execute(self, context: Context) -> list[Part]:
        most_parts = conf.getint("core", "max_map_length")
        return backfill_parts(backfill_days(context), self.shards, context["params"]["block_days"], most_parts)


@dataclass(frozen=True)
class Graph:
    """Each public method adds its tasks to the DAG of the enclosing `with` block."""

    project: Project
    runner: Runner
    credentials: tuple[Credential, ...]

    def daily(self) -> None:
        for source in self.project.sources:
            # Waiting comes before extracting, or a snapshot would miss the very rows that it waited for.
            first_wait = min((feature_set.wait for feature_set in source.feature_sets), default=timedelta(0))
            with _group(source) as merged:
                chain(_wait_for_day(first_wait), *self._take(source, daily_days))
            for feature_set in source.feature_sets:
                with _group(feature_set) as published:
                    tasks = []
                    if feature_set.wait > first_wait:
                        tasks += [_wait_for_day(feature_set.wait), *self._take(source, daily_days)]
                    if parts := shard_parts(feature_set.shards):
                        tasks.append(self._compute_parts(feature_set, daily_days, parts))
                    chain(*tasks, *self._publish(feature_set, daily_days))
                chain(merged, published)

    def backfill(self) -> None:
        for source in self.project.sources:
            with _group(source) as merged:
                chain(*self._take(source, backfill_days))
            for feature_set in source.feature_sets:
                with _group(feature_set) as published:
                    plan = PlanPartsOperator(task_id="plan_parts", shards=feature_set.shards)
                    parts = self._compute_parts(feature_set, backfill_days, plan.output)
                    # With nothing to split, the mapped task is skipped and compute_features does it all.
                    chain(parts, *self._publish(feature_set, backfill_days, trigger_rule="none_failed"))
                chain(merged, published)

    def monitor(self) -> None:
        self._task(Command("status"))

    def _take(self, source: Source, days: DaysOfRun) -> list[Any]:
        options = (f"--source={source.name}",)
        return [self._task(Command("extract", options), days), self._task(Command("merge-partition", options))]

    def _compute_parts(self, feature_set: FeatureSet, days: DaysOfRun, parts: list[Part] | XComArg) -> Any:
        arguments = self._arguments(_command("compute-features", feature_set), days)
        mapped = self.runner.operator.partial(
            task_id="compute_parts", map_index_template="{{ task.part_name }}", **arguments
        )
        return mapped.expand(part=parts)

    def _publish(self, feature_set: FeatureSet, days: DaysOfRun, trigger_rule: str = "all_success") -> list[Any]:
        asset = feature_set_asset(self.project.name, feature_set.name)
        return [
            self._task(_command("compute-features", feature_set), days, trigger_rule=trigger_rule),
            self._task(_command("validate", feature_set), days),
            self._task(_command("publish-manifest", feature_set), days, outlets=[asset]),
        ]

    def _task(self, command: Command, days: DaysOfRun | None = None, **extra: Any) -> BaseOperator:
        task_id = command.name.replace("-", "_")
        return self.runner.operator(task_id=task_id, **self._arguments(command, days), **extra)

    def _arguments(self, command: Command, days: DaysOfRun | None) -> dict[str, Any]:
        return {
            **self.runner.operator_arguments(self.project, command),
            "subak_command": command,
            "days_of_run": days,
            "credentials": self.credentials,
            "do_xcom_push": True,
        }


def _command(name: str, feature_set: FeatureSet) -> Command:
    return Command(name, (f"--feature-set={feature_set.name}",))


def _group(table: Source | FeatureSet) -> TaskGroup:
    return TaskGroup(group_id=table.name, tooltip=table.description)


def _wait_for_day(wait: timedelta) -> DayClosedSensor:
    return DayClosedSensor(task_id="wait_for_day", wait=wait)
