"""Results as Markdown tables and as a chart."""

from collections.abc import Iterator, Sequence
from html import escape

from harness.results import Result, Target, Timing

_ROUTES = {"subak": "command", "subak@image": "images", "subak@airflow": "Airflow"}
_NAMES = {
    "subak": "Subak",
    "duckdb": "DuckDB",
    "duckdb-sorted": "DuckDB, sorted table",
    "polars": "Polars",
    "feast": "Feast",
    "pandas": "pandas with DuckDB",
    "dbt": "dbt-duckdb",
    "spark": "Spark",
    "writer": "writing the Parquet alone",
    "subak-small": "Subak on a tenth",
}


def markdown(results: Sequence[Result]) -> str:
    return "\n\n".join([*tables(results), _setting(results)])


def tables(results: Sequence[Result]) -> list[str]:
    found = [
        _table(("job", "Subak", "peer", "peer's time over Subak's", "target", "values"), _against_peers(results)),
        _table(("job", "Subak", "on a tenth of the data", "growth", "target"), _growth(results)),
        _table(("job", "Subak", "target"), _alone(results)),
        _table(("job", *_ROUTES.values()), _routes(results)),
    ]
    return [table for table in found if table]


def _against_peers(results: Sequence[Result]) -> Iterator[Sequence[str]]:
    for result in results:
        ours = result.timings.get("subak")
        for target in result.targets:
            peers = {who: result.timings[who] for who in target.peers if who in result.timings and who != "subak-small"}
            if ours and peers:
                fastest = min(peers.values(), key=lambda timing: timing.seconds)
                ratio = fastest.seconds / ours.seconds
                yield (
                    _title(result),
                    _cost(ours),
                    "; ".join(f"{_NAMES[who]} {_cost(timing)}" for who, timing in peers.items()),
                    f"{'over ' if fastest.timed_out else ''}{ratio:.2f}x",
                    _verdict(f"{target.ratio:g}x", ratio >= target.ratio) if target.ratio else "",
                    "; ".join(sorted({timing.values for timing in peers.values()} - {""})),
                )


def _growth(results: Sequence[Result]) -> Iterator[Sequence[str]]:
    for result in results:
        for route, name in _ROUTES.items():
            large, small = result.timings.get(route), result.timings.get(route.replace("subak", "subak-small"))
            if large and small:
                growth, most = large.seconds / small.seconds, 1 / (result.targets[0].ratio or 1)
                verdict = _verdict(f"at most {most:g}x", growth <= most)
                yield f"{_title(result)} ({name})", _cost(large), _cost(small), f"{growth:.2f}x", verdict


def _alone(results: Sequence[Result]) -> Iterator[Sequence[str]]:
    for result in results:
        if (ours := result.timings.get("subak")) and result.timings.keys() <= _ROUTES.keys():
            most = next(iter(result.targets), Target()).seconds
            yield _title(result), _cost(ours), _verdict(f"{most:g} s", ours.seconds <= most) if most else ""


def _routes(results: Sequence[Result]) -> Iterator[Sequence[str]]:
    for result in results:
        if result.timings.keys() & _ROUTES.keys() - {"subak"}:
            yield _title(result), *(_seconds(result.timings[it]) if it in result.timings else "" for it in _ROUTES)


def _setting(results: Sequence[Result]) -> str:
    timings = [timing for result in results for timing in result.timings.values()]
    counts = "/".join(map(str, sorted({len(timing.samples) for timing in timings})))
    machines = "; ".join(sorted({result.machine for result in results}))
    versions = ", ".join(sorted({part for timing in timings for part in timing.version.split(", ")}))
    return f"Medians of {counts} runs, with peak memory in brackets. {machines}. {versions}."


def _table(header: Sequence[str], rows: Iterator[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines]) if lines else ""


def _title(result: Result) -> str:
    return result.title if result.scale == 1 else f"{result.title}, at scale {result.scale:g}"


def _seconds(timing: Timing) -> str:
    return f"{'stopped after ' if timing.timed_out else ''}{timing.seconds:.{2 if timing.seconds < 10 else 1}f} s"


def _cost(timing: Timing) -> str:
    return _seconds(timing) + (f" ({timing.peak_bytes / 2**30:.1f} GiB)" if timing.peak_bytes else "")


def _verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def chart(results: Sequence[Result]) -> str:
    """One group of bars a job, each group on its own scale. The background makes it readable on dark pages too."""
    marks, y = [], 8
    for result in results:
        timings = {who: timing for who, timing in result.timings.items() if who in _NAMES and who != "writer"}
        if "subak" not in timings or len(timings) < 2:
            continue
        y += 22
        marks.append(f'<text x="12" y="{y - 6}" font-weight="bold">{escape(_title(result))}</text>')
        longest = max(timing.seconds for timing in timings.values())
        for who, timing in sorted(timings.items(), key=lambda entry: entry[1].seconds):
            width, colour = max(1, round(360 * timing.seconds / longest)), "#0b7a5c" if who == "subak" else "#a9b1ba"
            marks += [
                f'<text x="150" y="{y + 11}" text-anchor="end">{_NAMES[who]}</text>',
                f'<rect x="158" y="{y}" width="{width}" height="13" fill="{colour}"/>',
                f'<text x="{164 + width}" y="{y + 11}">{_seconds(timing)}</text>',
            ]
            y += 17
    size = f'width="660" height="{y + 10}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#1f2328">',
            "<title>Seconds for each job; shorter is better</title>",
            f'<rect {size} rx="6" fill="white"/>',
            *marks,
            "</svg>\n",
        ]
    )
