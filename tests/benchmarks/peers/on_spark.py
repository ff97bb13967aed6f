"""Spark in local mode, with one query a snapshot."""

import os
from datetime import date

from pyspark.sql import SparkSession

from peers.task import EVENTS, Feature, Task, given, snapshot

AGGREGATIONS = {
    "count": "count(*){only}",
    "sum": "CAST(coalesce(sum({of}){only}, 0) AS DECIMAL(38, 2))",
    "avg": "avg(CAST({of} AS DOUBLE)){only}",
    "max": "max({of}){only}",
    "days_since_last": "CAST(datediff(DATE '{day}', max(event_date){only}) AS BIGINT)",
}
SETTINGS = {
    "spark.master": "local[*]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "8g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": str(os.cpu_count()),
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.hadoop.parquet.compression.codec.zstd.level": "1",
    "spark.hadoop.parquet.enable.dictionary": "false",
}


def column(task: Task, feature: Feature, day: date) -> str:
    whole = feature.window == task.longest_window
    only = "" if whole else f" FILTER (WHERE event_date > DATE '{day}' - {feature.window})"
    return f"{AGGREGATIONS[feature.agg].format(of=feature.of, only=only, day=day)} AS {feature.column}"


def main(task: Task) -> None:
    spark = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    spark.read.parquet(str(EVENTS)).createTempView("events")
    for day in task.days:
        # One sorted file: `ORDER BY` would sample its input, and so aggregate twice.
        rows = spark.sql(f"""
            SELECT {task.source.entity}, {", ".join(column(task, each, day) for each in task.features)} FROM events
            WHERE event_date > DATE '{day}' - {task.longest_window} AND event_date <= DATE '{day}' GROUP BY 1""")
        rows.repartition(1).sortWithinPartitions(task.source.entity).write.parquet(str(snapshot(day)))
    jvm = spark.sparkContext._gateway.proc
    spark.stop()
    # Only a child that was waited for counts toward peak memory.
    jvm.stdin.close()
    jvm.wait()


if __name__ == "__main__":
    main(given())
