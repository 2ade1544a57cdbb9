/* Whether a move is worth a compile, by the evidence. The figures only rank; they are never shown.
 */
#pragma once

#include "rewrites/knobs/tiling.h"

enum benefit {
    BENEFIT_FEWER_COPIES,
    BENEFIT_OVERLAP, /* smaller tiles, so that the pipes have something to overlap */
    BENEFIT_MORE_CORES,
    BENEFIT_FEWER_CORES,
    BENEFIT_UNKNOWN, /* there is no evidence */
    BENEFIT_UNSEEN,  /* the source does not show what the move does */
};

struct promise {
    bool is_felt;   /* the move changes a size or the core count */
    bool is_seen;   /* and it is seen to change the tile or the core count */
    bool is_broken; /* it would overflow UB, a buffer or a repeat count, or cannot be probed */
    double gain;    /* the share of the time that it may save, mean over the cases */
    /* Of the case that gains most: */
    enum benefit benefit;
    const struct evidence *evidence;
    double tile; /* new length over old */
};

enum { MAX_DOUBLINGS = 7 };

/* Gives the first constant that value, and the second keeps its proportion to it. Fails if a value
 * would make no sense. */
bool move_aim(struct move *move, int64_t value, const struct chip *chip);

struct promise promise_of(const struct tiling *tiling, const struct move *move);

/* Is it so many bytes that writing it down would be a claim about the chip? */
bool could_be_ub_size(const struct chip *chip, double bytes);
