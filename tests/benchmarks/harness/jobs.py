"""Every job: who runs what, what is compared, and the target."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.data import FORMATS, Data
from harness.results import Target
from harness.routes import TASKS
from harness.shapes import (
    LAST_DAY,
    ORDER_FEATURES,
    ORDERS,
    SENSOR_FEATURES,
    SENSORS,
    UNTUNED,
    features,
    many_features,
    order_features,
)
from harness.steps import EXAMPLE_DATES, Step, SubakCall, Workload, aged, example
from peers.sql import AGGREGATIONS
from peers.task import ALL, FEATURES, TRAINING_SET, partition, snapshot

MAIN = ("first-load", "backfill", "sensors", "usual-day", "quiet-day", "training-set", "idle", "example")
ON_REQUEST = ("feast", "pandas", "dbt", "spark")
SCRIPTS = ("duckdb", "polars")


@dataclass(frozen=True)
class Job:
    """
    `steps` has "subak" first. "subak-small" is Subak on a tenth of the data. The folders in `compared` must agree,
    once sorted by `order`.
    """

    name: str
    title: str
    steps: dict[str, Step]
    targets: tuple[Target, ...] = ()
    compared: tuple[Path, ...] = ()
    order: tuple[str, ...] = ()
    least_repeats: int = 1


def all_jobs(data: Data, scale: float) -> list[Job]:
    return [job for group in (_main, _fixed_costs, _growth, _breadth, _formats) for job in group(data, scale)]


def _main(data: Data, scale: float) -> Iterator[Job]:
    orders = Workload(data, ORDERS.scaled(scale), ORDER_FEATURES)
    sensors = Workload(data, SENSORS.scaled(scale), SENSOR_FEATURES)
    yield _load("first-load", orders, Target(("duckdb",), 0.8))
    others = Target(("duckdb-sorted",), 2), Target(("pandas",)), Target(("dbt",)), Target(("spark",))
    yield _backfill("backfill", orders, 60, Target(SCRIPTS, 3), *others, Target(("writer",)))
    yield _backfill("sensors", sensors, 90, Target(SCRIPTS, 5), Target(("writer",)))
    yield _day("usual-day", orders, True, Target(SCRIPTS, 2), Target(("duckdb-sorted",)))
    yield _day("quiet-day", orders, False, Target(SCRIPTS, 1))
    labels = round(1_000_000 * scale)
    yield _training(
        "training-set", replace(orders, memory="4g"), labels, 60, Target(("duckdb",), 1), Target(("feast",), 10)
    )


def _fixed_costs(data: Data, scale: float) -> Iterator[Job]:
    small = example(data)
    yield Job("example", "the example, from nothing", {"subak": small}, least_repeats=5)
    for task in (*TASKS, "run"):
        step = Step(SubakCall((task, *(() if task == "merge-partition" else EXAMPLE_DATES))), small)
        targets = (Target(seconds=0.5),) if task in TASKS else ()
        yield Job(f"idle/{task}", f"`{task}` with nothing to do", {"subak": step}, targets, least_repeats=5)

    days, manifests = max(40, round(3_650 * scale)), round(10_000 * scale)
    decade = Workload(
        data, replace(ORDERS, name="decade", days=days, daily=20, entities=100), order_features(7, 30, ALL)
    )
    old = aged(decade.backfill("subak", days), manifests, days)
    for name in ("run", "status"):
        title = f"`{name}` with nothing to do, on {days:,} days and files and {manifests:,} manifests"
        steps = {"subak": Step(SubakCall((name,)), old)}
        yield Job(f"ten-years/{name}", title, steps, (Target(seconds=2),))

    large = replace(Workload(data, ORDERS.scaled(scale), ORDER_FEATURES).day("subak", True), state="subak/two-days")
    for size, lake, name, day in (
        ("small", small, "customer", "2026-11-04"),
        ("large", large, FEATURES.name, LAST_DAY),
    ):
        commands = [
            ("show", name, f"--date={day}", "--format=csv"),
            ("query", f"SELECT snapshot_date, count(*) FROM {name} GROUP BY ALL"),
            ("files", name),
            ("history", name),
            *([("diff", name, f"--date={day}", "--format=csv")] if lake is large else []),
            ("plan",),
            ("status",),
            ("runs",),
            ("report", "--out=report.html"),
            ("verify",),
            ("vacuum",),
        ]
        for command in commands:
            yield Job(
                f"command/{size}/{command[0]}",
                f"`{command[0]}`, {size} lake",
                {"subak": Step(SubakCall(command), lake)},
            )


def _growth(data: Data, scale: float) -> Iterator[Job]:
    orders = ORDERS.scaled(scale)

    def beside(job: Job, smaller: Step, times: float) -> Job:
        return replace(job, steps=job.steps | {"subak-small": smaller}, targets=(Target(("subak-small",), 1 / times),))

    short = Workload(data, orders, order_features(7, 30, 90, ALL), "all")
    long = replace(
        short,
        shape=replace(orders, name="long-orders", described="orders with ten times the history", days=orders.days * 10),
    )
    yield beside(_day("history", long, True), short.day("subak", True), 1.5)

    small = Workload(data, orders, ORDER_FEATURES, memory="4g")
    large = replace(
        small, shape=replace(orders.scaled(10), name="tenfold-orders", described="ten times the orders in 4 GiB")
    )
    yield beside(_load("tenfold/load", large), small.load("subak"), 12)
    yield beside(_backfill("tenfold/backfill", large, 7), small.backfill("subak", 7), 12)
    yield beside(_day("tenfold/usual-day", large, True), small.day("subak", True), 12)


def _breadth(data: Data, scale: float) -> Iterator[Job]:
    orders, level = ORDERS.scaled(scale), Target(("duckdb",), 1)
    for agg in AGGREGATIONS:
        of = "CAST(floor(total / 50) AS INT)" if agg in ("count_distinct", "mode", "histogram") else "total"
        job = _backfill(f"aggregation/{agg}", Workload(data, orders, features(agg, of, (7, 30)), agg), 30, level)
        yield replace(
            job, title=f"`{agg}`, {job.title}", steps=job.steps | {"subak": replace(job.steps["subak"], state=None)}
        )

    tenth = replace(orders.scaled(0.1), name="tenth-orders", described="a tenth of the orders")
    yield _backfill("many-features", Workload(data, tenth, many_features(300, (7, 30, 90)), "300"), 10, level)
    few = replace(orders.scaled(0.02), name="few-orders", days=40)
    wide = Workload(data, few, many_features(1000, (3, 7, 14, 30)), "1000", "4g")
    yield _training("wide-training-set", wide, round(20_000 * scale), 10, level)

    for shape, its_features in UNTUNED:
        workload = Workload(data, shape.scaled(scale), its_features)
        yield _load(f"untuned/{shape.name}/load", workload, Target(("duckdb",), 0.8))
        yield _backfill(f"untuned/{shape.name}/backfill", workload, 20, Target(SCRIPTS, 2))
        yield _day(f"untuned/{shape.name}/usual-day", workload, True, Target(SCRIPTS, 2))


def _formats(data: Data, scale: float) -> Iterator[Job]:
    for kind in FORMATS:
        small = replace(ORDERS, days=1, daily=1_000)
        large = replace(ORDERS.scaled(scale), days=10 if kind == "xlsx" else 100)
        for size, shape in (("small", small), ("large", large)):
            workload = Workload(
                data, replace(shape, name=f"{size}-{kind}", described="orders in one file", format=kind, one_file=True)
            )
            # At 1,000 rows only start-up is timed, for which there is no target.
            by_hand = Target(("duckdb",), 0.8 if size == "large" else None)
            yield _load(f"format/{size}/{kind}", workload, *([by_hand] if kind in ("csv", "parquet") else []))


def _steps(targets: tuple[Target, ...], step: Callable[[str], Step]) -> dict[str, Step]:
    return {who: step(who) for who in ("subak", *(peer for target in targets for peer in target.peers))}


def _load(name: str, workload: Workload, *targets: Target) -> Job:
    shape = workload.shape
    days = shape.last_days(shape.days)
    compared = tuple(map(partition, sorted({days[0], days[len(days) // 2], *days[-3:]})))
    title = f"first load of {shape.days * shape.daily:,} {shape.format} rows of {shape.title}"
    return Job(name, title, _steps(targets, workload.load), targets, compared, shape.source.key)


def _backfill(name: str, workload: Workload, count: int, *targets: Target) -> Job:
    days = workload.shape.last_days(count)
    steps = _steps(targets, lambda who: workload.writer(count) if who == "writer" else workload.backfill(who, count))
    title = f"backfill {count} snapshots of {workload.shape.title}, {len(workload.features)} features"
    return Job(name, title, steps, targets, (snapshot(days[0]), snapshot(days[count // 2]), snapshot(days[-1])))


def _day(name: str, workload: Workload, late: bool, *targets: Target) -> Job:
    days = workload.redone_days(late)
    title = f"a day of {workload.shape.title}, {'2% late or corrected' if late else 'nothing late'}"
    compared = tuple(map(snapshot, sorted({days[0], days[-1]})))
    return Job(name, title, _steps(targets, lambda who: workload.day(who, late)), targets, compared)


def _training(name: str, workload: Workload, labels: int, days: int, *targets: Target) -> Job:
    title = f"training set: {labels:,} labels over {days} days, {len(workload.features):,} features"
    steps = _steps(targets, lambda who: workload.training_set(who, labels, days))
    return Job(name, title, steps, targets, (TRAINING_SET.parent,), ("label_id",))
