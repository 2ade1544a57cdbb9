# Written by `optim calibrate --layer`, as scripts/accuracy runs it: do not edit.
# These values lie over the priors in ../architectures/.
format_version: 1
model:
  launch_us:
    value: 0.592 # from 0.7
    source: "fitted to the times in published.csv, and resting on the one row empty-2"
  launch_core_us:
    value: 0.04 # from 0.025
    source: "fitted to the times in published.csv, and resting on the one row empty-2"
  contention_norm:
    value: 3.04 # from 2
    source: "fitted to the times in published.csv, where 39 rows depend on it; standard error 14%"
  hbm_gb_per_s:
    value: 1440 # from 1420
    source: "fitted to the times in published.csv, where 34 rows depend on it; standard error 2%"
  l2_read_bytes_per_cycle:
    value: 128 # from 110
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-l2-quarter"
  l2_write_keep:
    value: 1.11 # from 1
    source: "fitted to the times in published.csv, where 5 rows depend on it; standard error 5%"
  hbm_access_bytes:
    value: 200 # from 256
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-stagger"
  same_address_penalty:
    value: 0.652 # from 0.2
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-same"
  copy_least_cycles:
    value: 20.8 # from 16
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-1x64"
  load_miss_bytes_per_cycle:
    value: 59.9 # from 45
    source: "fitted to the times in published.csv, and resting on the one row add-1"
  copy_latency_cycles:
    value: 214 # from 193
    source: "fitted to the times in published.csv, where 14 rows depend on it; standard error 14%"
  miss_queue_cycles:
    value: 459 # from 180
    source: "fitted to the times in published.csv, where 24 rows depend on it; standard error 17%"
  vector_latency_cycles:
    value: 22.4 # from 24
    source: "fitted to the times in published.csv, where 29 rows depend on it; standard error 7%"
  counter_mode_cycles:
    value: 19
    source: "fitted to the times in published.csv, where 33 rows depend on it; standard error 13%"
