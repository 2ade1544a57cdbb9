/* How vector instructions reach the device. C and C++.
 *
 * Repeat counts and strides come as the source gave them. The device narrows them to the card's
 * fields, and says so if that changes them. */
#pragma once

#include "abi.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The mode of CastDeq. */
enum { OPTIM_DEQ_BY_LANE = 1, OPTIM_DEQ_HIGH_HALF = 2 };

/* What an operation's form does not use is zero. */
struct optim_vector {
    enum optim_operation operation;
    enum optim_dtype to_dtype;
    enum optim_dtype from_dtype;  /* of the sources and the scalar */
    const struct optim_local *to; /* NULL for a Compare into the comparison register */
    const struct optim_local *from[2];
    int64_t count;
    uint64_t scalar;
    enum optim_rounding rounding;
    const struct optim_local *work;
    bool with_index;
    const struct optim_local *selector; /* the bits of Select, or the offsets of Gather */
    int mode;                           /* an optim_comparison, optim_selection or optim_order */
    bool is_int4;                       /* Cast: its side of int8 has two elements in a byte */
    bool by_register; /* Select: the comparison register gives the operand that the call lacks.
                       * ReduceSum: the mask register gives the lanes */
};

void optim_vector(const struct optim_vector *call, struct optim_site site);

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
    int64_t asked;                   /* the repeat count */
    struct optim_strides strides[3]; /* of the destination, then of each source */
    struct optim_strides limits;     /* the most that their fields hold; 0 for any */
};

void optim_repeat(const struct optim_vector *call, const struct optim_repeats *repeats,
                  struct optim_site site);

/* Registers. */

void optim_set_counter_mode(bool is_on);
void optim_set_mask_words(uint64_t high, uint64_t low);
void optim_set_mask_lanes(int64_t count, enum optim_dtype dtype, struct optim_site site);

void optim_set_comparison(const struct optim_local *from, struct optim_site site);
void optim_get_comparison(const struct optim_local *to, struct optim_site site);

void optim_set_deq_scale(float scale);
uint64_t optim_deq_word(float scale, int16_t offset, bool is_signed);
void optim_set_deq_word(uint64_t word);
void optim_set_deq_table(const struct optim_local *words);

void optim_set_saturation(enum optim_saturation kind, bool is_on, struct optim_site site);
bool optim_saturates(enum optim_saturation kind);

uint64_t optim_last_sum(const char *api, struct optim_site site);
/* The value's bits, and its index in the upper half. */
uint64_t optim_last_extreme(const char *api, struct optim_site site);

/* The tensor that starts at what GetPhyAddr gave, of which the low 32 bits are enough. */
struct optim_local optim_local_at(uint64_t address);

/* Arranging. */

/* Brcb. */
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
    const struct optim_repeats *repeats; /* instead of the count; may be NULL */
};

void optim_progression(const struct optim_progression *call, struct optim_site site);

/* Gatherb. `call` is that of a Gather. */
void optim_gather_blocks(const struct optim_vector *call, const struct optim_repeats *repeats,
                         struct optim_site site);

/* GatherMask. */
struct optim_compaction {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to;
    const struct optim_local *from;
    const struct optim_local *bits; /* NULL for a built-in pattern */
    uint32_t pattern;
    bool is_counted; /* a repeat has `count` elements, and not 256 B */
    uint32_t count;
    uint32_t repeats;
    struct optim_strides strides; /* of the source */
    uint32_t bits_stride;
};

/* The number of elements that it kept. */
uint64_t optim_compact(const struct optim_compaction *call, struct optim_site site);
uint64_t optim_last_kept(const char *api, struct optim_site site);

enum { OPTIM_TRANSPOSED_BLOCKS = 16 };

/* TransDataTo5HD. */
struct optim_transposition {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to; /* OPTIM_TRANSPOSED_BLOCKS of each */
    const struct optim_local *from;
    uint32_t repeats;
    uint32_t to_stride;
    uint32_t from_stride;
    bool to_high_half;
    bool from_high_half;
};

void optim_transpose_blocks(const struct optim_transposition *call, struct optim_site site);
/* Transpose, of 16 by 16 elements of 16 bits. */
void optim_transpose_square(const struct optim_local *to, const struct optim_local *from,
                            enum optim_dtype dtype, struct optim_site site);

/* Transpose, between NCHW and NHWC. */
struct optim_images {
    enum optim_dtype dtype;
    const struct optim_local *to;
    const struct optim_local *from;
    const struct optim_local *work;
    uint32_t count;
    uint32_t channels;
    uint32_t pixels;
    bool makes_channels_last;
};

void optim_transpose_images(const struct optim_images *call, struct optim_site site);

/* BilinearInterpolation. */
struct optim_interpolation {
    const struct optim_local *to;
    const struct optim_local *from;
    const struct optim_local *offsets;
    const struct optim_local *weights;
    const struct optim_local *work;
    struct optim_mask mask;
    uint32_t terms; /* of each row's sum */
    uint32_t rows;
    bool weighs_blocks; /* else a weight serves a whole repeat */
    uint32_t block_stride;
    uint32_t row_elements;
};

void optim_interpolate(const struct optim_interpolation *call, struct optim_site site);

/* Sorting. A record has 8 B: a score in the lower half, and an index in the upper. */

/* Sort32. */
struct optim_sorting {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to;
    const struct optim_local *scores;
    const struct optim_local *indices;
    int64_t repeats;
};

void optim_sort_runs(const struct optim_sorting *call, struct optim_site site);

enum { OPTIM_MERGED_LISTS = 4 };

/* MrgSort. */
struct optim_merging {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to;
    const struct optim_local *lists[OPTIM_MERGED_LISTS];
    uint16_t lengths[OPTIM_MERGED_LISTS];
    uint32_t valid; /* a bit for each list */
    bool stops_at_exhaustion;
    int64_t repeats;
};

void optim_merge(const struct optim_merging *call, struct optim_site site);
/* How many records the last merge took from each list: 16 bits for each, the first lowest. */
uint64_t optim_last_merge(const char *api, struct optim_site site);

#ifdef __cplusplus
}
#endif
