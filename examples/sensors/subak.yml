# The loggers of a farm, each kind with its own export. Run it, copy late/pond-memory-card.csv into inbox/ to fill the
# pond's gap on 2 March, and run it again. `subak rejects readings` shows the reading that broke the contract.
name: farm
timezone: Asia/Jakarta
sources:
  readings:
    files: inbox/*.csv
    format: {nulls: [ERR]}
    columns:
      unit: {type: string, sql: "regexp_extract(_file, '/([a-z]+)-', 1)", checks: [{in: [field, pond, barn]}]}
      logger: {type: string, from: [logger, device, station]}
      read_at: {type: timestamp, from: [time, timestamp]}
      degrees: {type: double, from: "temp*"}
      scale: {type: string, optional: true, checks: [{in: [C, F]}]}
      celsius:
        type: double
        sql: CASE WHEN scale = 'F' THEN round((degrees - 32) / 1.8, 1) ELSE degrees END
        checks: [{between: [5, 50]}]
      ph: {type: double, optional: true, checks: [{between: [4, 10]}]}
    where: degrees IS NOT NULL
    key: [logger, read_at]
    time: read_at
    max_rejected: 1
    partition_by: [unit]
feature_sets:
  logger:
    description: How warm each logger's place has been, and how much of the time it reported
    source: readings
    entity: [logger]
    features:
      readings: {agg: count, windows: [1d]}
      celsius_avg: {agg: avg, of: celsius, windows: [1d, 7d]}
      celsius_max: {agg: max, of: celsius, windows: [1d]}
      ph_min: {agg: min, of: ph, windows: [7d]}
      silent_days: {agg: days_since_last, windows: [7d]}
    derived:
      coverage_1d: round(readings_1d / 3, 2)
    checks: [not_empty]
