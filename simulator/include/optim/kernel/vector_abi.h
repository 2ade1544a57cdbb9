/* How vector instructions reach the device. C and C++. */
#pragma once

#include "abi.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What an operation's form does not use is zero. */

struct optim_vector {
    enum optim_operation operation;
    enum optim_dtype to_dtype;
    enum optim_dtype from_dtype; /* of the sources and the scalar */
    const struct optim_local *to;
    const struct optim_local *from[2];
    int64_t count;
    uint64_t scalar;
    enum optim_rounding rounding;
    const struct optim_local *work;
    bool with_index;
    const struct optim_local *selector; /* the bits of Select, or the offsets of Gather */
    int mode;                           /* an optim_comparison, optim_selection or optim_order */
};

void optim_vector(const struct optim_vector *call, struct optim_site site);
void optim_set_deq_scale(float scale);

/* From start to start, in blocks. */
struct optim_strides {
    uint32_t block;
    uint32_t repeat;
};

struct optim_mask {
    const uint64_t *words; /* a bit for each lane; if NULL, the first `count` lanes */
    int64_t count;
};

/* What a repeat form has instead of a count. */
struct optim_repeats {
    const char *api;
    bool sets_mask; /* else the mask register stays as it is */
    struct optim_mask mask;
    int64_t asked;                   /* the repeat count, before narrowing */
    struct optim_strides strides[3]; /* of the destination, then of each source */
};

void optim_repeat(const struct optim_vector *call, const struct optim_repeats *repeats,
                  struct optim_site site);
void optim_set_counter_mode(bool is_on);
void optim_set_mask_words(uint64_t high, uint64_t low);
void optim_set_mask_lanes(int64_t count, enum optim_dtype dtype, struct optim_site site);

/* Brcb. `repeats` is as the source gave it, before narrowing. */
void optim_broadcast_blocks(const struct optim_local *to, const struct optim_local *from,
                            enum optim_dtype dtype, int64_t repeats, struct optim_strides strides,
                            struct optim_site site);

struct optim_progression {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to;
    uint64_t first;
    uint64_t difference;
    int64_t count;
    bool fills_block; /* if there is more than one block, the last is written whole */
};

void optim_progression(const struct optim_progression *call, struct optim_site site);

#ifdef __cplusplus
}
#endif
