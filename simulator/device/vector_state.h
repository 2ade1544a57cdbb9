/* The registers of one vector unit. A block starts with all of them zero. */
#pragma once

#include "simulator/include/optim/kernel/abi.h"

struct mask_register {
    bool is_counter; /* then its low word is a number of elements */
    uint64_t off[2]; /* inverted, so that it starts with every lane on */
};

/* Each form of SetDeqScale gives the register another meaning. */
struct deq_register {
    enum deq_kind { DEQ_UNSET, DEQ_SCALE, DEQ_WORD, DEQ_TABLE } kind;
    float scale;
    uint64_t word;
    struct optim_local table;
};

/* One that only an instruction gives a value. */
struct result_register {
    bool is_set;
    uint64_t words[2];
};

struct vector_state {
    struct mask_register mask;
    struct deq_register deq;
    struct result_register comparison;
    struct result_register sum;
    struct result_register extreme;
    struct result_register merged;
    struct result_register kept;
    bool saturates_floats;
    bool wraps_casts;
};
