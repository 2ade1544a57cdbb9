# Vector instructions, and issuing and awaiting calls. system.yaml explains the format.
model:
  # A vector instruction.
  vector_least_cycles:
    value: 3
    source: Ascend/mskpp, instructions back to back
  vector_latency_cycles: # paid only by what waits for the result
    value: 22
    source: asc-devkit bank_conflict_ub and add_high_performance, which agree to a cycle
  simple_cycles: # this and the next three are for one repeat of 256 B
    value: 1
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp
  divide_cycles: # float; half takes twice as long
    value: 2
    source: asc-devkit, the table of theoretical vector rates
  transcendental_cycles: # float; half takes twice as long
    value: 2
    source: asc-devkit, the table of theoretical vector rates; Ascend/mskpp
  reduce_cycles:
    value: 7
    source: asc-devkit, the table of theoretical vector rates
  bank_read_factor: # two sources in the same bank groups
    value: 2
    source: asc-devkit bank_conflict_ub
  bank_write_factor: # a destination in a source's banks, out of step with it
    value: 1.77
    source: asc-devkit bank_conflict_ub

  # The scalar unit. Loop and address arithmetic are included.
  call_cycles: # to issue a copy or a vector call, with its flags
    value: 10
    source: asc-devkit add_high_performance, 26 to 38 cycles for a turn of four calls
  queue_call_cycles: # AllocTensor, EnQue, DeQue or FreeTensor
    value: 60
    uncalibrated: from a rough fit to whole kernels, and never measured alone
  read_back_cycles: # from another pipe's last result until the scalar unit goes on
    value: 70
    uncalibrated: from a rough fit to whole kernels, and never measured alone
