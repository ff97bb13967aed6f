"""The reader that docs/format.md gives works, and the page names every table and field."""

import re
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/format.md").read_text()
LAKE = ROOT / "tests/formats/1/lake"


@pytest.fixture
def reader():
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    return names


def test_the_reader_finds_the_current_version(reader):
    files = [str(file) for file in reader["snapshot_files"](LAKE, "pond", "2020-03-02")]
    rows = duckdb.read_parquet(files).select("pond, kg_all").fetchall()
    assert sorted(rows) == [("A", Decimal("8.50")), ("B", Decimal("2.25"))]


def test_the_page_names_every_table_and_field(reader):
    for table, names in reader["read_tables"](LAKE).items():
        line = re.search(rf"^\| `{table}` .*", PAGE, re.MULTILINE)[0]
        fields = {field for rows in names.values() for row in rows.values() for field in row}
        assert fields <= set(re.findall(r"`(\w+)\??`", line))
