name: farm
timezone: Asia/Jakarta
lookups:
  ponds: {file: ponds.csv, key: pond, columns: {pond: string, species: string}}
sources:
  feeds:
    files: inbox/feeds-*.csv
    columns: {id: int, pond: string, unit: string, fed: timestamp, kg: "decimal(9,2)"}
    key: id
    time: fed
    max_rejected: 1
    partition_by: unit
    shards: {by: pond, count: 2}
  visits:
    files: [{glob: inbox/visits-*.csv, timezone: Asia/Makassar, format: {type: csv}}]
    columns: {pond: string, day: date}
    time: day
feature_sets:
  pond:
    source: feeds
    entity: pond
    join: ponds
    wait: 6h
    features:
      kg: {agg: sum, of: kg, windows: [2d, all]}
      species: {agg: last, of: species, windows: all}
    checks: [{name: modest, max: 8, column: kg_2d}]
