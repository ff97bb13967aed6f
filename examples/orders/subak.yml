# A small shop. Run it, copy late/2026-11-06.csv into inbox/, and run it again.
name: shop
timezone: Asia/Jakarta
sources:
  orders:
    files: inbox/*.csv
    columns:
      order_id: string
      customer_id: {type: string, checks: [not_null]}
      order_ts: timestamp
      total: {type: "decimal(18,2)", checks: [not_null, {min: 0}]}
    key: [order_id]
    time: order_ts
feature_sets:
  customer:
    description: Recency, frequency and spend of each customer
    source: orders
    entity: [customer_id]
    features:
      recency: {agg: days_since_last, windows: [30d]}
      orders: {agg: count, windows: [7d, 30d]}
      spend: {agg: sum, of: total, windows: [7d, 30d]}
    derived:
      basket_30d: round(spend_30d / nullif(orders_30d, 0), 2)
    checks:
      - not_empty
      - {min: 0, column: spend_30d}
