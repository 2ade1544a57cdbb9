# Vector instructions, and issuing and awaiting calls (docs/vector-timing.md). system.yaml explains
# the format. pto-isa is hw-native-sys/pto-isa, whose cost model was fitted on a 910B3.
model:
  # How long an instruction holds the pipe: for one repeat of 256 B, unless it says otherwise.
  vector_least_cycles: # for the whole instruction
    value: 3
    source: Ascend/mskpp, instructions back to back
  simple_cycles:
    value: 1
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp
  multiply_add_cycles:
    value: 2
    source: asc-devkit, the rate of MulAddDst; Ascend/mskpp has 6, as three sources in conflict give
  divide_cycles: # float; half takes twice as long
    value: 2
    source: asc-devkit, the table of theoretical vector rates
  transcendental_cycles: # float; half takes twice as long
    value: 2
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp
  reduce_cycles:
    value: 7
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp
  float_sum_cycles: # the sum of a repeat of floats
    value: 3
    source: Ascend/mskpp, measured, where asc-devkit states 7
  gather_cycles: # for five elements
    value: 1
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp has 0.94
  gather_blocks_cycles:
    value: 2.1
    source: Ascend/mskpp
  compact_cycles: # GatherMask
    value: 4
    uncalibrated: asc-devkit states 2, and Ascend/mskpp measures 2 or 14 by form
  sort_cycles: # for two records
    value: 1
    source: asc-devkit, the table of theoretical vector rates

  # How much later its result is there. Only what waits for the result pays this.
  vector_latency_cycles:
    value: 24
    source: pto-isa, Add, Sub, Max and Duplicate
    fit: true
  transcendental_latency_cycles: # also Div, the multiply-adds and GatherMask
    value: 31
    source: pto-isa, Exp and Div
  reduce_latency_cycles:
    value: 38
    source: pto-isa, the sums of blocks
    fit: true
  reduce_further_cycles: # more, to combine a repeat's blocks, or twice as many lanes
    value: 8
    source: pto-isa, 46 cycles for the sum of a repeat
    fit: true
  counter_mode_cycles: # more, if the mask counts elements, as it does in every call with a count
    value: 16
    source: pto-isa, arithmetic in counter mask mode, which it finds 12 to 19 cycles slower
    fit: true
    least: 12
    most: 19

  # The scalar unit. Loop and address arithmetic are included.
  call_cycles: # to issue a copy or a vector call, with its flags
    value: 10
    uncalibrated: taken as ten scalar instructions for addresses, mask and strides
    fit: true
  queue_call_cycles: # AllocTensor, EnQue, DeQue or FreeTensor
    value: 20
    uncalibrated: taken as twenty scalar instructions for the queue's state and its flag
    fit: true
  read_back_cycles: # from another pipe's last result until the scalar unit goes on
    value: 30
    uncalibrated: taken as a flag's way there and back, about as long as a vector instruction's
    fit: true
