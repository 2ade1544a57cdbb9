# The core of Atlas A2 and A3, and the constants of its timing model (docs/timing-model.md).
#
# A constant has a `value`, and either the public `source` that it was read from or fitted to, or
# the reason why it is `uncalibrated`. A chip's file may override any. Cycles are core cycles.
# The samples named here are in asc-devkit, examples/01_simd_cpp_api/05_best_practices.

ub_bytes: 196608 # 192 KiB. Source: CANN 8.1.RC1, platform_config.

model:
  # Starting a kernel: max(launch_least_us, launch_us + launch_core_us x cores) + pipe_setup_us.
  launch_us:
    value: 0.55
    source: ZJUSCT/HPC101 Lab3.5, a line through its empty kernels on 2 to 40 cores
  launch_core_us:
    value: 0.042
    source: ZJUSCT/HPC101 Lab3.5, the slope of that line
  launch_least_us:
    value: 0.67
    source: ZJUSCT/HPC101 Lab3.5, an empty kernel on 2 cores
  pipe_setup_us: # if the kernel makes a TPipe
    value: 0.3
    uncalibrated: asc-devkit says a few hundred ns, and no isolated measurement is published
  block_restart_us: # before each block that has to wait for a core
    value: 0.5
    uncalibrated: taken as the time by which a one-core task outlasts its core

  # Memory, for the whole chip.
  contention_norm: # p, where a kernel takes (core^p + memory^p)^(1/p)
    value: 2.47
    source: fitted to the task times of the asc-devkit samples
  hbm_gb_per_s:
    value: 1500
    source: asc-devkit data_copy (1.49 TB/s) and add_high_performance (1.56 TB/s)
  l2_gb_per_s:
    value: 5400
    source: asc-devkit data_copy, which states 5.2 TB/s and implies 6
  l2_write_keep: # writes stay in L2 up to a footprint of this many L2s; none at twice that
    value: 1.09
    source: fitted to asc-devkit add_high_performance

  # A copy between GM and UB, on one core.
  copy_least_cycles:
    value: 21
    source: asc-devkit data_copy, single bursts of 128 B
  burst_least_cycles:
    value: 4.1
    source: fitted to asc-devkit data_copy, 64 bursts of 128 B
  load_miss_bytes_per_cycle:
    value: 52
    source: fitted to asc-devkit add_high_performance and data_copy; Ascend/mskpp has 45
  load_hit_bytes_per_cycle:
    value: 128
    source: Ascend/mskpp, GM to UB on 910B3
  store_bytes_per_cycle:
    value: 86
    source: CANN 8.1.RC1 platform_config, the L2 write rate
  copy_latency_cycles:
    value: 200
    source: Ascend/mskpp (107 ns); asc-devkit add_high_performance (295 cycles to store 8 KiB)
  miss_latency_cycles: # more, for a load that misses L2
    value: 190
    source: asc-devkit add_high_performance on one core, 701 cycles for two cold loads of 8 KiB
  miss_queue_cycles: # more again with every core running, and in proportion with fewer
    value: 210
    source: fitted to asc-devkit add_high_performance on 48 cores

  # Between cores.
  cross_core_cycles: # from the last core's flag until a core goes on, in SyncAll or CrossCoreWaitFlag
    value: 600
    uncalibrated: no measurement is published; taken as a load that misses L2 on a busy chip
  atomic_store_factor: # how much longer an atomic store holds its pipe
    value: 2
    uncalibrated: no measurement is published; taken as a read and a write

  # A tensor call of the host code, besides its traffic.
  host_call_us: # on the device
    value: 2.5
    uncalibrated: taken as the launch of a kernel on every core
  host_transfer_us: # to or from host memory
    value: 5
    uncalibrated: a usual figure for a small DMA transfer over PCIe
  host_link_gb_per_s:
    value: 25
    uncalibrated: a usual figure for PCIe 4.0 x16
