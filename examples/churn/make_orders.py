"""Prints half a year of made-up orders as CSV, the same each time. Some customers stop coming."""

from datetime import datetime, timedelta
from random import Random

START = datetime(2026, 1, 1)
DAYS = 181

random = Random(1).random
print("order_id,customer_id,ordered_at,total")
for customer in range(500):
    daily_chance = 0.03 + 0.25 * random()
    leaves_on = 400 * random()
    for day in range(DAYS):
        if day < leaves_on and random() < daily_chance:
            ordered_at = START + timedelta(days=day, minutes=int(1440 * random()))
            print(f"O{customer}-{day},C{customer:03},{ordered_at},{5 + 95 * random():.2f}")
