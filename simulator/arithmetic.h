/* The counters of the arithmetic that a kernel's own code does. Kernels are compiled to add to them
 * (driver/block_counts.h), and the timing model empties them. */
#pragma once

#include <stdint.h>

enum arithmetic {
    ARITHMETIC_OPERATION, /* on integers or floats, conversions included */
    ARITHMETIC_DIVISION,  /* of either, or a square root */
    ARITHMETIC_DECISION,  /* a comparison, with the branch or the selection that depends on it */
    ARITHMETIC_COUNT
};

extern uint64_t optim_arithmetic[ARITHMETIC_COUNT];
