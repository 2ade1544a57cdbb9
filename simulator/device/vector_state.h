/* The registers of one vector unit. A block starts with all of them zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct mask_register {
    bool is_counter; /* then its low word is a number of elements */
    uint64_t off[2]; /* inverted, so that it starts with every lane on */
};

struct vector_state {
    struct mask_register mask;
    bool has_deq_scale;
    float deq_scale;
};
