"""Environment variables filled from Airflow connections, on the worker and only when a task starts."""

import re
from dataclasses import dataclass

from airflow.providers.common.compat.sdk import AirflowFailException, BaseHook, mask_secret

_SPELLING = re.compile(r"(\w+)=(.+)\.([^.]+)")
_OPEN_FIELDS = ("host", "port", "schema", "login")


@dataclass(frozen=True)
class Credential:
    variable: str
    connection: str
    field: str

    @classmethod
    def parse(cls, text: str) -> "Credential":
        if match := _SPELLING.fullmatch(text):
            return cls(*match.groups())
        # Not quoted: a mistaken entry may be the secret itself.
        raise ValueError("Write each credential as VARIABLE=connection.field, such as DB_PASSWORD=shop_db.password")

    def read(self) -> str:
        connection = BaseHook.get_connection(self.connection)
        if self.field in (*_OPEN_FIELDS, "password"):
            value = getattr(connection, self.field)
        else:
            value = connection.extra_dejson.get(self.field)
        if value is None:
            raise AirflowFailException(f"Connection `{self.connection}` has no `{self.field}` for {self.variable}")
        if self.field not in _OPEN_FIELDS:
            mask_secret(str(value))
        return str(value)
