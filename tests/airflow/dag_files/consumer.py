"""An Airflow DAG that runs when the shop's features change, as docs/airflow.md shows."""

import pendulum
from airflow.providers.common.compat.sdk import DAG, task

from subak_airflow import feature_set_asset

with DAG("consumer", schedule=[feature_set_asset("shop", "customer")], start_date=pendulum.datetime(2020, 1, 1)):

    @task
    def receive(**context):
        events = context.get("triggering_asset_events") or context["triggering_dataset_events"]
        return [event.extra for of_asset in events.values() for event in of_asset]

    receive()
