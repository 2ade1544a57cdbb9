/* The constants of vector instructions, and of issuing and awaiting calls: see vector.yaml. */
#pragma once

#define VECTOR_CONSTANTS(X)                                                                        \
    X(VECTOR_LEAST_CYCLES)                                                                         \
    X(VECTOR_LATENCY_CYCLES)                                                                       \
    X(SIMPLE_CYCLES)                                                                               \
    X(DIVIDE_CYCLES)                                                                               \
    X(TRANSCENDENTAL_CYCLES)                                                                       \
    X(REDUCE_CYCLES)                                                                               \
    X(BANK_READ_FACTOR)                                                                            \
    X(BANK_WRITE_FACTOR)                                                                           \
    X(CALL_CYCLES)                                                                                 \
    X(QUEUE_CALL_CYCLES)                                                                           \
    X(READ_BACK_CYCLES)
