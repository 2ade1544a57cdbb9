/* The constants of launches, memory, copies and host work: see system.yaml. */
#pragma once

#define SYSTEM_CONSTANTS(X)                                                                        \
    X(LAUNCH_US)                                                                                   \
    X(LAUNCH_CORE_US)                                                                              \
    X(PIPE_SETUP_US)                                                                               \
    X(BLOCK_RESTART_US)                                                                            \
    X(CONTENTION_NORM)                                                                             \
    X(HBM_GB_PER_S)                                                                                \
    X(L2_READ_BYTES_PER_CYCLE)                                                                     \
    X(L2_WRITE_BYTES_PER_CYCLE)                                                                    \
    X(L2_WRITE_KEEP)                                                                               \
    X(HBM_ACCESS_BYTES)                                                                            \
    X(SAME_ADDRESS_PENALTY)                                                                        \
    X(COPY_LEAST_CYCLES)                                                                           \
    X(BURST_LEAST_CYCLES)                                                                          \
    X(LOAD_MISS_BYTES_PER_CYCLE)                                                                   \
    X(LOAD_HIT_BYTES_PER_CYCLE)                                                                    \
    X(STORE_BYTES_PER_CYCLE)                                                                       \
    X(COPY_LATENCY_CYCLES)                                                                         \
    X(STORE_LATENCY_CYCLES)                                                                        \
    X(MISS_LATENCY_CYCLES)                                                                         \
    X(MISS_QUEUE_CYCLES)                                                                           \
    X(ATOMIC_STORE_PENALTY)                                                                        \
    X(CROSS_CORE_CYCLES)                                                                           \
    X(FLAG_TRIP_CYCLES)                                                                            \
    X(HOST_CALL_US)                                                                                \
    X(HOST_TRAFFIC_FACTOR)                                                                         \
    X(HOST_TRANSFER_US)                                                                            \
    X(HOST_LINK_GB_PER_S)
