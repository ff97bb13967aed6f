# The project of docs/walkthrough.md.
name: churn
sources:
  orders:
    files: inbox/*.csv
    columns:
      order_id: string
      customer_id: string
      ordered_at: timestamp
      total: {type: "decimal(18,2)", checks: [not_null, {min: 0}]}
    key: [order_id]
    time: ordered_at
feature_sets:
  customer:
    source: orders
    entity: [customer_id]
    features:
      idle_days: {agg: days_since_last, windows: [60d]}
      orders: {agg: count, windows: [14d, 60d]}
      spend: {agg: sum, of: total, windows: [60d]}
    derived:
      basket_60d: spend_60d / orders_60d
    checks:
      - not_empty
      - {sql: orders_14d <= orders_60d}
