/* The constants of vector instructions, and of issuing and awaiting calls: see vector.yaml. */
#pragma once

#define VECTOR_CONSTANTS(X)                                                                        \
    X(VECTOR_LEAST_CYCLES)                                                                         \
    X(SIMPLE_CYCLES)                                                                               \
    X(MULTIPLY_ADD_CYCLES)                                                                         \
    X(DIVIDE_CYCLES)                                                                               \
    X(TRANSCENDENTAL_CYCLES)                                                                       \
    X(REDUCE_CYCLES)                                                                               \
    X(FLOAT_SUM_CYCLES)                                                                            \
    X(GATHER_CYCLES)                                                                               \
    X(GATHER_BLOCKS_CYCLES)                                                                        \
    X(COMPACT_CYCLES)                                                                              \
    X(SORT_CYCLES)                                                                                 \
    X(VECTOR_LATENCY_CYCLES)                                                                       \
    X(TRANSCENDENTAL_LATENCY_CYCLES)                                                               \
    X(REDUCE_LATENCY_CYCLES)                                                                       \
    X(REDUCE_FURTHER_CYCLES)                                                                       \
    X(COUNTER_MODE_CYCLES)                                                                         \
    X(CALL_CYCLES)                                                                                 \
    X(QUEUE_CALL_CYCLES)                                                                           \
    X(READ_BACK_CYCLES)
