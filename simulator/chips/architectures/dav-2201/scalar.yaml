# The scalar unit's own work (docs/scalar-timing.md). system.yaml explains the format.
#
# `optim calibrate` fitted these to the rows of calibration/others.csv that are marked `fit`.
model:
  scalar_ub_cycles: # one element
    value: 10.9
    fit: true
    source: KernelHive/ascendc-skill, 910B4 times of cumsum and sum_reduction_over_a_dimension
  scalar_hit_cycles: # one element of GM that is in the data cache
    value: 1
    fit: true
    least: 1
    uncalibrated: the times do not tell it from the arithmetic beside it; taken as one instruction
  scalar_miss_cycles: # more, to fetch its line
    value: 133
    fit: true
    source: >-
      KernelHive/ascendc-skill, 910B4 times of argmax_over_a_dimension, index_select, index_copy,
      embedding, nearest_neighbor_upsample, conv_pointwise2d, bilinear_upsample and max_pooling2d
  scalar_operation_cycles: # on integers or floats
    value: 0.93
    fit: true
    source: >-
      KernelHive/ascendc-skill, 910B4 times of conv2d_min_add_multiply, conv2d_mish_mish,
      conv_pointwise2d, bilinear_upsample and max_pooling2d
  scalar_decision_cycles: # a comparison, with its branch or selection
    value: 2.81
    fit: true
    source: >-
      KernelHive/ascendc-skill, 910B4 times of max_pooling2d, conv2d_mish_mish,
      conv2d_min_add_multiply, conv_pointwise2d and bilinear_upsample
  scalar_division_cycles: # or a square root
    value: 16
    uncalibrated: no measurement is published; a usual figure for an iterative divider
  clean_line_cycles: # DataCacheCleanAndInvalid of one line, besides writing it back
    value: 8
    uncalibrated: no measurement is published; taken as a few instructions
  clean_cache_cycles: # DataCacheCleanAndInvalid of the entire cache
    value: 512
    uncalibrated: asc-devkit says only that it is slow; taken as a cycle for each line
