/* The sizes that make up an operator's tiling, and what a move would make of them. */
#pragma once

#include "checkers/subject.h"
#include "rewrites/knobs/probe.h"

enum size_kind {
    SIZE_COPY,   /* the length of a copy to or from GM */
    SIZE_BUFFER, /* the bytes of an InitBuffer call */
};

struct size {
    enum size_kind kind;
    const struct syntax *call, *amount;
    GArray *loops;        /* struct counted_loop: those that repeat a copy, in any function */
    bool has_other_loops; /* and some that cannot be counted */
    double most_bytes;    /* of a buffer with all its slots, if the source bounds that; else 0 */
    bool follows_input;   /* a buffer that grows with the input, and that nothing caps */
};

struct tiling {
    const struct subject *subject;
    struct prober *prober;
    GArray *sizes; /* struct size */
    const struct syntax *block_dim;
    bool asks_core_count, asks_ub_size; /* of the platform, for block_dim and for a buffer */
    /* If a buffer is only set up while those without a bound take at most so many bytes; else 0. */
    int64_t other_bytes;
};

void tiling_find(struct tiling *tiling, const struct subject *subject);
void tiling_clear(struct tiling *tiling);
/* The constants (struct constant) that reach it, but for bare core counts and small numbers
 * that the kernel computes with.
 */
GArray *tiling_constants(const struct tiling *tiling);

/* A move's effect at one scale, as ratios of new to old. */
struct effect {
    double cores_before, cores_after; /* not ratios */
    /* Of the copies that move the same data in other pieces, the one that changes most; else 1. */
    double tile;
    GArray *amounts; /* double, for each size */
    GArray *calls;   /* double, for each size: how often a copy runs, on all cores together */
    GArray *before;  /* double, for each size: its old amount, not a ratio */
};

void effect_measure(struct effect *effect, const struct tiling *tiling, const struct move *move,
                    double scale);
/* Would the buffers overflow UB once the others take `other_bytes`? No case need show that. */
bool effect_outgrows_room(const struct effect *effect, const struct tiling *tiling);
/* Would such a buffer be larger for some input, or be cut from it by another divisor with the rest
 * dropped? Then a shape that worked may no longer. */
bool move_narrows_shapes(const struct move *move, const struct tiling *tiling);
void effect_clear(struct effect *effect);
