# Two runs of this project, the second with late.csv, load the classes that the launcher and the images cache.
name: warm-up
sources:
  events:
    files: inbox/*.csv
    columns:
      id: string
      entity: string
      at: timestamp
      amount: {type: "decimal(18,2)", checks: [not_null]}
      level: double
    key: [id]
    time: at
feature_sets:
  entity:
    source: events
    entity: [entity]
    features:
      events: {agg: count, windows: [7d, all]}
      amount: {agg: sum, of: amount, windows: 7d}
      highest: {agg: max, of: amount, windows: 7d}
      level: {agg: avg, of: level, windows: 7d}
      idle: {agg: days_since_last, windows: 7d}
    derived:
      mean: amount_7d / events_7d
    checks: [not_empty]
