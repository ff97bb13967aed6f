"""Checks that two contenders wrote the same values."""

from pathlib import Path

import duckdb


def difference(ours: Path, theirs: Path, order: tuple[str, ...]) -> str | None:
    """Compares two folders of Parquet row by row, in the files' own order unless `order` names columns."""
    with duckdb.connect() as duck:
        duck.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        tables = []
        for name, folder in (("ours", ours), ("theirs", theirs)):
            if not any(folder.glob("*.parquet")):
                return f"{folder} has no Parquet file"
            rows = duck.read_parquet(f"{folder}/*.parquet", hive_partitioning=False)
            (rows.order(", ".join(order)) if order else rows).to_table(name)
            tables.append(duck.table(name))
        types = [
            {name: str(kind) for name, kind in zip(table.columns, table.types, strict=True) if not name.startswith("_")}
            for table in tables
        ]
        if types[0].keys() != types[1].keys():
            return f"only one has the columns {sorted(types[0].keys() ^ types[1].keys())}"
        if not len(tables[0]) or len(tables[0]) != len(tables[1]):
            return f"{len(tables[0])} rows against {len(tables[1])}"
        counts = ", ".join(f"count_if({_differs(name, types[0][name], types[1][name])})" for name in types[0])
        [found] = duck.execute(f"SELECT {counts} FROM ours POSITIONAL JOIN theirs").fetchall()
        for name, count in zip(types[0], found, strict=True):
            if count:
                pairs = f"SELECT ours.{name}::TEXT, theirs.{name}::TEXT FROM ours POSITIONAL JOIN theirs"
                wrong = _differs(name, types[0][name], types[1][name])
                return f"{name} differs in {count} rows, such as {duck.execute(f'{pairs} WHERE {wrong}').fetchone()}"
    return None


def _differs(column: str, *types: str) -> str:
    ours, theirs = f"ours.{column}", f"theirs.{column}"
    if "DOUBLE" not in types:
        return f"{ours} IS DISTINCT FROM {theirs}"
    # DuckDB takes higher moments from raw powers, which loses digits, and gives NaN where Subak gives null.
    tolerance = 1e-3 if column.startswith(("skewness", "kurtosis")) else 1e-9
    theirs = f"nullif({theirs}::DOUBLE, 'NaN'::DOUBLE)"
    return f"coalesce(abs({ours} - {theirs}) > {tolerance} * (1 + abs({ours})), ({ours} IS NULL) <> ({theirs} IS NULL))"
