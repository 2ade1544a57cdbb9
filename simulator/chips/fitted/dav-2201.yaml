# Written by `optim calibrate --layer`, as scripts/accuracy runs it: do not edit.
# These values lie over the priors in ../architectures/.
format_version: 1
model:
  launch_us:
    value: 0.592 # from 0.7
    source: "fitted to the times in published.csv, and resting on the one row empty-2"
  launch_core_us:
    value: 0.0401 # from 0.025
    source: "fitted to the times in published.csv, and resting on the one row empty-40"
  contention_norm:
    value: 3.67 # from 2
    source: "fitted to the times in published.csv, where 34 rows depend on it; standard error 19%"
  hbm_gb_per_s:
    value: 1440 # from 1420
    source: "fitted to the times in published.csv, where 34 rows depend on it; standard error 2%"
  l2_read_bytes_per_cycle:
    value: 127 # from 110
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-l2-quarter"
  l2_write_keep:
    value: 1.12 # from 1
    source: "fitted to the times in published.csv, where 5 rows depend on it; standard error 5%"
  hbm_access_bytes:
    value: 200 # from 256
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-stagger"
  same_address_penalty:
    value: 0.647 # from 0.2
    uncalibrated: "fitted to the times in published.csv, but moved far from its prior by the one row gm2ub-same"
  copy_least_cycles:
    value: 21 # from 16
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-1x64"
  load_miss_bytes_per_cycle:
    value: 53.5 # from 45
    source: "fitted to the times in published.csv, and resting on the one row add-1"
  store_bytes_per_cycle:
    value: 60.4 # from 64
    source: "fitted to the times in published.csv, where 15 rows depend on it; standard error 15%"
  copy_latency_cycles:
    value: 200 # from 193
    source: "fitted to the times in published.csv, where 18 rows depend on it; standard error 15%"
  miss_queue_cycles:
    value: 608 # from 180
    source: "fitted to the times in published.csv, where 28 rows depend on it; standard error 12%"
  vector_latency_cycles:
    value: 22.3 # from 24
    source: "fitted to the times in published.csv, where 29 rows depend on it; standard error 7%"
  reduce_latency_cycles:
    value: 56.6 # from 38
    source: "fitted to the times in published.csv, where 12 rows depend on it; standard error 14%"
  scalar_ub_cycles:
    value: 10.1 # from 10.9
    source: "fitted to the times in published.csv, and resting on the one row add-0"
