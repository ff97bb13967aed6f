"""The data sets, and the features computed over each."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from peers.task import ALL, Feature, Source

LAST_DAY = date(2025, 6, 30)
LATE_DAYS = 7


@dataclass(frozen=True)
class Shape:
    """
    `values` has an SQL expression for each column. It may use `n` (the event's number), `day`, `slot` (its place in
    the day), `revision`, `entities`, `daily`, and the macros `bits` and `uniform` of `harness.data`.
    """

    name: str
    source: Source
    values: tuple[str, ...]
    days: int
    daily: int
    entities: int
    format: str = "csv"
    late: bool = True
    one_file: bool = False
    described: str = ""

    @property
    def title(self) -> str:
        return self.described or self.name

    def scaled(self, scale: float) -> Shape:
        entities = max(10, round(self.entities * scale))
        return replace(self, entities=entities, daily=max(10, self.daily * entities // self.entities))

    def last_days(self, count: int) -> tuple[date, ...]:
        return days_through(LAST_DAY, min(count, self.days))


def days_through(last: date, count: int) -> tuple[date, ...]:
    return tuple(last - timedelta(ago) for ago in reversed(range(count)))


def features(aggs: str, of: str, windows: tuple[int, ...]) -> tuple[Feature, ...]:
    return tuple(
        Feature(agg, agg, None if agg in ("count", "active_days") or agg.startswith("days_since") else of, window)
        for agg in aggs.split()
        for window in windows
    )


def order_features(*windows: int) -> tuple[Feature, ...]:
    return features("count sum avg max", "total", windows) + features("days_since_last", "", windows[-1:])


def many_features(count: int, windows: tuple[int, ...]) -> tuple[Feature, ...]:
    """The same aggregations over orders of ever higher totals."""
    plain = features("count sum avg min max", "total", windows)
    floors = [step * 5 for step in range(count // len(plain))]
    return tuple(replace(it, name=f"{it.name}_from_{n}", where=f"total >= {n}") for n in floors for it in plain)


_DESCRIBED = {
    "integers": "orders with integer keys",
    "uuids": "orders with UUID keys",
    "skew": "orders, half from one customer",
}


def _orders(name: str, id_type: str, order: str, customer: str, days: int, daily: int, entities: int) -> Shape:
    columns = {"order_id": id_type, "customer_id": id_type, "order_ts": "timestamp", "total": "decimal(18,2)"}
    time = "day + to_seconds(slot * 86400 // daily)"
    total = "CAST((100 + bits(n + revision * 7919, 2) % 49900) * 0.01 AS DECIMAL(18, 2))"
    source = Source(columns, ("order_id",), "order_ts", "customer_id")
    return Shape(
        name, source, (order, customer, time, total), days, daily, entities, described=_DESCRIBED.get(name, "")
    )


def _customer(skew: float) -> str:
    return f"CAST(floor(entities * pow(uniform(n, 1), {skew})) AS BIGINT)"


def _uuid(number: str) -> str:
    return f"CAST(CAST(md5(CAST(bits({number}, 3) AS TEXT)) AS UUID) AS TEXT)"


_RANDOM_ID = "printf('%016x', bits(n, 0))"
ORDERS = _orders("orders", "string", _RANDOM_ID, f"'c' || {_customer(2.5)}", 150, 100_000, 1_000_000)
ORDER_FEATURES = order_features(7, 30, 90)

SENSORS = Shape(
    "sensors",
    Source(
        {"device": "string", "read_at": "timestamp", "reading": "double"}, ("device", "read_at"), "read_at", "device"
    ),
    (
        "'device-' || slot % entities",
        "day + to_minutes(slot // entities * 10)",
        "round(15 + 10 * uniform(slot % entities, 1) + 5 * uniform(n, 2), 3)",
    ),
    days=120,
    daily=2_000 * 144,
    entities=2_000,
    format="parquet",
    late=False,
)
SENSOR_FEATURES = features("avg min max stddev", "reading", (1, 7, 30))

_HALF_TO_ONE = f"CASE WHEN uniform(n, 4) < 0.5 THEN 'guest' ELSE 'c' || {_customer(6)} END"
UNTUNED = (
    (_orders("integers", "bigint", "n", _customer(1), 80, 60_000, 300_000), order_features(3, 14, 60)),
    (_orders("uuids", "string", _uuid("n"), _uuid(_customer(1.5)), 60, 40_000, 2_000_000), order_features(1, 28, ALL)),
    (_orders("skew", "string", _RANDOM_ID, _HALF_TO_ONE, 200, 25_000, 50_000), order_features(2, 45, 180)),
)
