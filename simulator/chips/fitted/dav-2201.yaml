# Written by `optim calibrate --layer`, as scripts/accuracy runs it: do not edit.
# These values lie over the priors in ../architectures/.
format_version: 1
model:
  launch_us:
    value: 0.591 # from 0.7
    source: "fitted to the times in published.csv, and resting on the one row empty-2"
  launch_core_us:
    value: 0.0404 # from 0.025
    source: "fitted to the times in published.csv, and resting on the one row empty-2"
  contention_norm:
    value: 2.41 # from 2
    source: "fitted to the times in published.csv, where 44 rows depend on it; standard error 11%"
  hbm_gb_per_s:
    value: 1480 # from 1420
    source: "fitted to the times in published.csv, where 34 rows depend on it; standard error 3%"
  l2_read_bytes_per_cycle:
    value: 125 # from 110
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-l2-quarter"
  l2_write_keep:
    value: 1.13 # from 1
    source: "fitted to the times in published.csv, where 5 rows depend on it; standard error 5%"
  hbm_access_bytes:
    value: 200 # from 256
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-stagger"
  same_address_penalty:
    value: 0.684 # from 0.2
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-same"
  copy_least_cycles:
    value: 20.3 # from 16
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-1x64"
  burst_least_cycles:
    value: 4.28 # from 3.4
    source: "fitted to the times in published.csv, and resting on the one row gm2ub-64x64"
  load_miss_bytes_per_cycle:
    value: 53 # from 45
    source: "fitted to the times in published.csv, and resting on the one row add-1"
  miss_queue_cycles:
    value: 573 # from 180
    source: "fitted to the times in published.csv, where 30 rows depend on it; standard error 14%"
