"""What a finished command means to Airflow."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from airflow.providers.common.compat.sdk import AirflowException, AirflowFailException

# A wrong project file and refused data fail the same way however often they are tried.
_FINAL_EXITS = (2, 65)


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    output: Sequence[str]

    def result(self) -> dict[str, Any]:
        """The command's `--json` object, or the exception that makes Airflow retry or give up."""
        result = self._printed_result()
        if self.exit_code == 0 and result:
            return result
        reasons = "\n".join(error["message"] for error in result.get("errors", ()))
        failure = AirflowFailException if self.exit_code in _FINAL_EXITS else AirflowException
        raise failure(f"Exit {self.exit_code}: {reasons or 'the command printed no result; see its log above'}")

    def _printed_result(self) -> dict[str, Any]:
        for line in reversed(self.output):
            with suppress(ValueError):
                if isinstance(parsed := json.loads(line), dict) and "exit" in parsed:
                    return parsed
        return {}
