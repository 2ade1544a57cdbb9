/* The constants of the scalar unit's own work: see scalar.yaml. */
#pragma once

#define SCALAR_CONSTANTS(X)                                                                        \
    X(SCALAR_UB_CYCLES)                                                                            \
    X(SCALAR_HIT_CYCLES)                                                                           \
    X(SCALAR_MISS_CYCLES)                                                                          \
    X(SCALAR_OPERATION_CYCLES)                                                                     \
    X(SCALAR_DIVISION_CYCLES)                                                                      \
    X(SCALAR_DECISION_CYCLES)                                                                      \
    X(CLEAN_LINE_CYCLES)                                                                           \
    X(CLEAN_CACHE_CYCLES)
