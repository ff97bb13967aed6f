"""What every Subak operator does, whichever runner launches it."""

from collections.abc import Sequence
from typing import Any

from airflow.providers.common.compat.sdk import BaseOperator, Context

from subak_airflow.assets import publication_extra
from subak_airflow.command import Command
from subak_airflow.credentials import Credential
from subak_airflow.days import DaysOfRun
from subak_airflow.outcome import Outcome
from subak_airflow.parts import Part, describe


class SubakTask(BaseOperator):
    # Nothing is a template, so that a path with braces stays a path and no secret is rendered.
    template_fields: Sequence[str] = ()
    template_ext: Sequence[str] = ()
    ui_color = "#dff0d8"

    def __init__(
        self,
        *,
        subak_command: Command,
        days_of_run: DaysOfRun | None = None,
        credentials: Sequence[Credential] = (),
        part: Part | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.subak_command = subak_command
        self.days_of_run = days_of_run
        self.credentials = credentials
        self.part = part or Part()
        self.part_name = describe(self.part)

    def launch(self, arguments: list[str], secrets: dict[str, str], context: Context) -> Outcome:
        """Run `subak` with these arguments and extra environment, copying its log to the task's."""
        raise NotImplementedError

    def execute(self, context: Context) -> Any:
        days = self.days_of_run(context) if self.days_of_run else None
        arguments = self.subak_command.arguments(days, self.part) + self._report_after(context)
        self.log.info("Running subak %s", " ".join(arguments))
        secrets = {credential.variable: credential.read() for credential in self.credentials}
        result = self.launch(arguments, secrets, context).result()
        if result.get("published"):
            for asset in self.outlets:
                context["outlet_events"][asset].extra = publication_extra(result)
        else:
            # Airflow updates whatever outlets a task has when it succeeds.
            self.outlets = []
        return result

    def _report_after(self, context: Context) -> list[str]:
        """An earlier try may have published, and died before Airflow had updated the asset."""
        instance = context["ti"]
        # Clearing a task does not reset its try number, but grants it its retries anew.
        if not self.outlets or instance.try_number <= instance.max_tries - (self.retries or 0) + 1:
            return []
        [validate] = self.upstream_task_ids
        validated = instance.xcom_pull(task_ids=validate)
        return [f"--report-after={validated['manifest']}"] if validated else []
