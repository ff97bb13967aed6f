"""Makes input files from a seed, and keeps them."""

import shutil
from datetime import date
from pathlib import Path

import duckdb
import xlsxwriter

from harness.shapes import LAST_DAY, LATE_DAYS, Shape

SEED = 20_250_630
_EPOCH = date(2000, 1, 1)
_COPY_OPTIONS = {
    "csv": "FORMAT csv",
    "csv.gz": "FORMAT csv, COMPRESSION gzip",
    "csv.zst": "FORMAT csv, COMPRESSION zstd",
    "jsonl": "FORMAT json",
    "json": "FORMAT json, ARRAY true",
    "parquet": "FORMAT parquet",
}
FORMATS = (*_COPY_OPTIONS, "xlsx")


class Data:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.duck = duckdb.connect()
        self.duck.execute(f"""
            SET enable_progress_bar = false;
            SET TimeZone = 'UTC';
            CREATE MACRO bits(n, stream) AS hash(CAST(n AS BIGINT) * 16 + stream + ({SEED}::BIGINT << 36));
            CREATE MACRO uniform(n, stream) AS (bits(n, stream) >> 11) / pow(2, 53)""")

    def history(self, shape: Shape) -> list[Path]:
        days = shape.last_days(shape.days)
        queries = [_delivery(shape, day, shape.late and index >= LATE_DAYS) for index, day in enumerate(days)]
        if shape.one_file:
            return [self._file(shape, f"{LAST_DAY}.{shape.format}", " UNION ALL ".join(queries))]
        return [self._file(shape, f"{day}.{shape.format}", query) for day, query in zip(days, queries, strict=True)]

    def next_day(self, shape: Shape, day: date, late: bool) -> Path:
        return self._file(shape, f"{day}-{'usual' if late else 'quiet'}.csv", _delivery(shape, day, late))

    def labels(self, shape: Shape, count: int, days: int) -> Path:
        """Each falls on the day after one of the last `days` snapshots."""
        entity = shape.values[list(shape.source.columns).index(shape.source.entity)]
        query = f"""
            SELECT n AS label_id, {entity} AS {shape.source.entity},
                TIMESTAMPTZ '{shape.last_days(days)[0]}' + to_seconds(86400 + bits(n, 5) % {days * 86400}) AS label_ts,
                uniform(n, 6) < 0.1 AS churned
            FROM (SELECT range AS n, {shape.entities} AS entities FROM range({count}))"""
        return self._file(shape, f"labels-{count}-{days}.parquet", query)

    def example(self, inbox: Path) -> list[Path]:
        if not (self.folder / "example").exists():
            shutil.copytree(inbox, self.folder / "example")
        return sorted((self.folder / "example").iterdir())

    def _file(self, shape: Shape, name: str, query: str) -> Path:
        file = self.folder / shape.name / name
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            unfinished, kind = file.with_name("unfinished"), name.partition(".")[2]
            if kind == "xlsx":
                self._workbook(query, unfinished)
            else:
                self.duck.execute(f"COPY ({query}) TO ? ({_COPY_OPTIONS[kind]})", [str(unfinished)])
            unfinished.rename(file)
        return file

    def _workbook(self, query: str, file: Path) -> None:
        rows = self.duck.sql(query)
        with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate([rows.columns, *rows.fetchall()]):
                sheet.write_row(number, 0, row)


def _delivery(shape: Shape, day: date, late: bool) -> str:
    """A day's rows. If `late`, the last 1% correct rows of the week before, and the 1% before them belong to it."""
    daily, number = shape.daily, (day - _EPOCH).days
    share = daily // 100 if late else 0
    corrects, is_old = f"i >= {daily - share}", f"i >= {daily - 2 * share}"
    columns = ", ".join(f"{value} AS {name}" for name, value in zip(shape.source.columns, shape.values, strict=True))
    return f"""
        SELECT {columns} FROM (
            SELECT {daily} AS daily, {shape.entities} AS entities,
                CASE WHEN {is_old} THEN 1 + CAST(i % {LATE_DAYS} AS INT) ELSE 0 END AS ago,
                DATE '{day}' - ago AS day,
                CASE WHEN {is_old} THEN ({daily - 1} - i) % {share or 1} * 97 ELSE i END AS slot,
                CASE WHEN {corrects} THEN {number} ELSE 0 END AS revision,
                CASE WHEN {corrects} THEN ({number} - ago) * daily::BIGINT + slot ELSE {number * daily} + i END AS n
            FROM range({daily}) numbers(i))"""
