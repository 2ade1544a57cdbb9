/* What a vector instruction has to do, and what that costs on a chip. */
#pragma once

#include "base/chip.h"

/* Part of a step, so at most 24 B. */
struct vector_work {
    float repeats;
    uint8_t repeat_cycles; /* enum model_constant */
    uint8_t turns;         /* that one repeat takes because of its own blocks' places */
    bool sources_conflict;
    bool write_conflicts;
};

struct vector_cycles {
    double busy;
    double latency;
};

struct vector_cycles vector_work_cycles(const struct vector_work *work, const struct chip *chip);
