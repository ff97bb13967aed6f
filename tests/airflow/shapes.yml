name: shop
timezone: Asia/Jakarta
sources:
  orders:
    jdbc: {url: "${DB_URL}", password: "${DB_PASSWORD:-none}", query: select * from orders, cursor: ts}
    columns: {id: string, customer: string, product: string, ts: timestamp}
    key: id
    time: ts
    shards: {by: customer, count: 3}
feature_sets:
  customer:
    source: orders
    entity: customer
    features: {orders: {agg: count, windows: 7d}}
  product:
    source: orders
    entity: [product]
    wait: 12h
    features: {orders: {agg: count, windows: 7d}}
