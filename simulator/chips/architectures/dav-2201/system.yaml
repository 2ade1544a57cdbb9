# The core of Atlas A2 and A3: launches, memory, copies and host work (docs/timing-model.md).
#
# A constant has a `value`, and either the public `source` that it was read from, or the reason why
# it is `uncalibrated`. With `fit: true` the value is only where a fit starts, within `least` and
# `most`, and it must not come from the rows of the accuracy sheet. Cycles are core cycles.

ub_bytes: 196608 # 192 KiB. Source: CANN 8.1.RC1, platform_config.

model:
  # Starting a kernel: launch_us + launch_core_us x cores + pipe_setup_us.
  launch_us:
    value: 0.7
    uncalibrated: cann-samples puts dispatch, start and report at 0.7 µs, on a chip that it does not name
    fit: true
  launch_core_us:
    value: 0.025
    uncalibrated: the microsecond of software start in cann-samples, spread over 40 cores
    fit: true
  pipe_setup_us: # if the kernel makes a TPipe
    value: 0.3
    uncalibrated: asc-devkit says a few hundred ns, and no isolated measurement is published
    fit: true
  block_restart_us: # before each block that has to wait for a core
    value: 0.5
    uncalibrated: taken as the time that cann-samples gives for a core to report back

  # Memory, for the whole chip.
  contention_norm: # p, where a kernel takes (core^p + memory^p)^(1/p)
    value: 2
    uncalibrated: between no overlap (1) and a perfect one (infinity)
    fit: true
    least: 1
  hbm_gb_per_s:
    value: 1420
    source: CANN 8.1.RC1 platform_config, 32 B a cycle for each of 24 cube cores
    fit: true
  l2_read_bytes_per_cycle: # this and the next for each cube core, with its two vector cores
    value: 110
    source: CANN 8.1.RC1 platform_config
    fit: true
  l2_write_bytes_per_cycle:
    value: 86
    source: CANN 8.1.RC1 platform_config
  l2_write_keep: # writes stay in L2 up to a footprint of this many L2s; none at twice that
    value: 1
    uncalibrated: as in a cache that is all usable
    fit: true
  hbm_access_bytes: # the least that a burst costs when it bypasses L2
    value: 256
    uncalibrated: the middle one of the three sizes of request that asc-devkit names
    fit: true
  same_address_penalty: # added share of its cost, for a line that all cores use at once
    value: 0.2
    uncalibrated: asc-devkit's hardware constraints say 10 to 20%, and not under what load
    fit: true

  # A copy between GM and UB, on one core.
  copy_least_cycles:
    value: 16
    uncalibrated: taken as four bursts
    fit: true
  burst_least_cycles:
    value: 3.4
    source: asc-devkit matmul_high_performance, a load of 128 B rows
    fit: true
  load_miss_bytes_per_cycle:
    value: 45
    source: Ascend/mskpp, GM to UB on 910B1
    fit: true
  load_hit_bytes_per_cycle:
    value: 126
    source: Ascend/mskpp, GM to UB on 910B3
    fit: true
  store_bytes_per_cycle:
    value: 64
    source: Ascend/mskpp, UB to GM on 910B1
    fit: true
  copy_latency_cycles: # of a load
    value: 193
    source: Ascend/mskpp, GM to UB on 910B3 (107 ns)
    fit: true
  store_latency_cycles:
    value: 140
    source: Ascend/mskpp, UB to GM on 910B1 (84 ns for 1 KiB)
    fit: true
  miss_latency_cycles: # more, for a copy that goes to HBM
    value: 180
    uncalibrated: 100 ns, a usual figure for DRAM
    fit: true
  miss_queue_cycles: # more again with every core running, and in proportion with fewer
    value: 180
    uncalibrated: taken as one more access ahead in the queue
    fit: true
  atomic_store_penalty: # added share of the time for which a store holds its pipe
    value: 1
    uncalibrated: no measurement is published; taken as a read and a write

  # Between cores.
  cross_core_cycles: # from the last core's flag until a core goes on, in SyncAll or CrossCoreWaitFlag
    value: 600
    uncalibrated: no measurement is published; taken as a load that misses L2 on a busy chip
  flag_trip_cycles: # one trip to GM, in a wait that goes through flags there
    value: 270
    uncalibrated: no measurement is published; taken as a load from L2 and its read-back

  # A tensor call of the host code.
  host_call_us: # on the device, besides its traffic
    value: 2.5
    uncalibrated: taken as the launch of a kernel on every core
  host_traffic_factor: # how many times as long as the chip's bandwidth needs for its traffic
    value: 1
    uncalibrated: the framework's kernels are not simulated; taken as ideal ones
  host_transfer_us: # to or from host memory
    value: 5
    uncalibrated: a usual figure for a small DMA transfer over PCIe
  host_link_gb_per_s:
    value: 25
    uncalibrated: a usual figure for PCIe 4.0 x16
