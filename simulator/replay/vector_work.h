/* What a vector instruction has to do, and what that costs on a chip. */
#pragma once

#include "base/chip.h"
#include "simulator/replay/cycles.h"

/* Part of a step, so at most 24 B. */
struct vector_work {
    float steps;       /* each takes the cycles of `rate` */
    float port_cycles; /* that its operands take in any case */
    float bank_cycles; /* of those, lost to conflicts of banks */
    uint8_t rate;      /* enum model_constant, like the next */
    uint8_t latency;
    bool reduces_further; /* than within blocks of floats */
    bool is_counted;      /* it runs in counter mask mode */
};

struct cycles vector_work_cycles(const struct vector_work *work, const struct chip *chip);
