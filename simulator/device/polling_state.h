/* What one core remembers of its latest reads of GM, to notice that it goes round in a circle. */
#pragma once

#include <stdint.h>

/* Running totals, whose difference describes what happened between two moments. */
struct trail {
    uint64_t addresses; /* the sum of their hashes */
    uint32_t refreshes; /* reads that get past the data cache, and cleanings of it */
    uint32_t looks;     /* reads by the scalar unit */
};

/* From one read of an address to the next. */
struct lap {
    uint64_t address;
    uint64_t era;
    struct trail start;
    uint64_t length; /* in `addresses`, of the last whole lap */
    uint32_t repeats;
};

struct watch {
    struct trail trail;
    uint64_t era; /* laps of an earlier one are void */
    int patience; /* scalar accesses that are still to be watched */
    struct lap laps[64];
};
