# The scalar unit's own work. system.yaml explains the format.
model:
  scalar_ub_cycles: # one element
    value: 11.3
    source: asc-devkit add_high_performance, 34 cycles for two reads and a write
  scalar_hit_cycles: # one element of GM that is in the data cache
    value: 8
    source: KernelHive/ascendc-skill, 910B4 time of conv2d_min_add_multiply
  scalar_next_line_cycles: # more, to fetch the line after one that is cached
    value: 32
    source: KernelHive/ascendc-skill, 910B4 times of index_copy and nearest_neighbor_upsample
  scalar_miss_cycles: # more, to fetch any other line
    value: 132
    source: KernelHive/ascendc-skill, 910B4 time of argmax_over_a_dimension
  clean_cache_cycles: # DataCacheCleanAndInvalid of the entire cache
    value: 512
    uncalibrated: asc-devkit says only that it is slow; taken as a cycle for each line
