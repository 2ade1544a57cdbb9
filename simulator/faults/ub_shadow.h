/* Who last wrote each part of UB, and who has read it since. */
#pragma once

#include "simulator/faults/conflict.h"

/* The `serial`th instruction of its pipe in this block, counting from 1. 0 is none. */
struct ub_access {
    struct actor actor;
    uint64_t serial;
};

struct ub_history {
    struct ub_access write;
    struct actor
        rival; /* an earlier load that may land after that write; its api is NULL if none */
    struct ub_access reads[PIPE_COUNT]; /* the last of each pipe */
};

/* The rest is about the UB of this seat, until another is named. Clear it before its first use. */
void ub_shadow_use(int seat);
void ub_shadow_clear(void);

/* The history of the byte at `address`, which every byte from there to `*end` shares. `*end` is at
 * most `limit`. */
const struct ub_history *ub_shadow_at(uint64_t address, uint64_t limit, uint64_t *end);
/* Only a write has a `rival`. */
void ub_shadow_record(uint64_t start, uint64_t end, const struct ub_access *access,
                      const struct actor *rival);
