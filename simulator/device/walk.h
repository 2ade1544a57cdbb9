/* The way that an instruction with repeats, strides and a mask takes through an operand. */
#pragma once

#include "simulator/device/core.h"

enum {
    MAX_LANES = 128,
    MAX_REPEATS = 255,
    REPEAT_BLOCKS = REPEAT_BYTES / BLOCK_BYTES,
    /* More than go through UB, even if a repeat moves on by only a block. */
    MAX_COUNTED_LANES = UB_ROOM / BLOCK_BYTES * MAX_LANES,
};

struct lane_mask {
    uint64_t words[2];
};

/* The lanes that each repeat works on. Only the last repeat may differ, by having fewer. */
struct sweep {
    int64_t repeats;
    uint32_t lanes;
    struct lane_mask mask;
    struct lane_mask last;
};

/* Lanes that lie side by side in UB, `offset` bytes after the start of their repeat. */
struct lane_run {
    uint32_t offset;
    uint32_t lane;
    uint32_t bytes;
};

struct lane_runs {
    uint32_t count;
    uint32_t extent;
    struct lane_run items[MAX_LANES];
};

struct operand_layout {
    const struct optim_local *tensor;
    const char *role;
    bool is_write;
    uint32_t lane_bytes;
    uint32_t alignment;
    uint32_t block_pitch; /* bytes */
    uint32_t repeat_pitch;
    uint32_t block_lanes; /* 0 if they fill each block */
    uint32_t first_byte;  /* of each block */
};

struct walk {
    struct operand_layout layout;
    int64_t repeats;
    uint64_t extent;
    struct lane_runs runs;
    struct lane_runs last;
};

static inline bool lane_is_set(struct lane_mask mask, uint32_t lane)
{
    return mask.words[lane / 64] >> lane % 64 & 1;
}

struct lane_mask first_lanes(uint64_t count);
/* Whole repeats, and a last one with the rest. */
struct sweep sweep_of_count(uint64_t count, uint32_t lanes);
/* The sweep of an operand that has a lane for each `group` of these. */
struct sweep sweep_of_groups(const struct sweep *sweep, uint32_t group);

static inline struct lane_mask sweep_mask(const struct sweep *sweep, int64_t repeat)
{
    return repeat + 1 == sweep->repeats ? sweep->last : sweep->mask;
}

/* The count that the card's 8-bit field makes of this one. Reports it if the two differ. */
int64_t narrow_repeats(int64_t asked);
/* The same for any other field, whose `limit` has all bits set, or is 0 for none. */
uint32_t narrow_field(uint32_t asked, uint32_t limit, const char *name);
/* The same for an operand's strides. One that the sweep never takes may be anything. */
struct optim_strides narrow_strides(struct optim_strides asked, struct optim_strides limits,
                                    const struct sweep *sweep, uint32_t lane_bytes);

static inline struct span ub_span(uint64_t address, uint64_t bytes, bool is_write)
{
    return (struct span){SPACE_UB, is_write, false, address, bytes, 1, bytes};
}

/* An operand in which each repeat's `lanes` follow those of the one before. */
struct operand_layout dense_layout(const struct optim_local *tensor, const char *role,
                                   uint32_t lane_bytes, uint32_t lanes);

/* A destination whose lanes are whole blocks. */
struct operand_layout block_layout(const struct optim_local *tensor, struct optim_strides strides);

/* Lays out an operand for one repeat or more, and checks its bounds and alignment. */
void walk_plan(struct walk *walk, struct operand_layout layout, const struct sweep *sweep);

/* Copy the lanes of a repeat between UB and a row in which they lie in order. */
void walk_load(const struct walk *walk, int64_t repeat, uint8_t *row);
void walk_store(const struct walk *walk, int64_t repeat, const uint8_t *row);

/* What a destination writes of a source. The last that applies is the answer. */
enum overwriting {
    OVERWRITES_NOTHING,
    OVERWRITES_OWN_LANES,    /* a repeat writes each block where it read the same lanes */
    OVERWRITES_OTHER_LANES,  /* a repeat writes a block that it reads for other lanes */
    OVERWRITES_LATER_REPEAT, /* a repeat writes a block that a later one reads */
};
enum overwriting walk_overwrites(const struct walk *to, const struct walk *from);

/* hollow_skips and hollow_learn, for operands that are walked. The destination comes first. */
bool walks_are_skipped(const struct walk *walks, int count);
void walk_learn(const struct walk *walk);

/* Emits an instruction on these operands, the destination first. */
void walk_emit(struct event *event, const struct walk *walks, int count);
/* All of that but the event for the timing model, which it fills in. */
void walk_describe(struct event *event, const struct walk *walks, int count);
/* Its parts: an operand's exact spans for the fault checks, and one span that stands
 * for it in the timing model. */
void walk_emit_accesses(struct event instruction, const struct walk *walk);
struct span walk_outline(const struct walk *walk);
