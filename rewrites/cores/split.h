/* The numbers of cores that a kernel's split of its work holds for. */
#pragma once

#include "rewrites/cores/count.h"

/* One place that deals work out. */
struct deal {
    enum deal_kind {
        DEAL_TURNS,   /* a loop from the core's index, in steps of the count */
        DEAL_CLAMPED, /* a ceiling share that may be any larger, since cores look for the end */
        DEAL_SHARES,  /* any other division by the count */
        DEAL_OTHER,   /* "n * index / cores", or a position that moves on by the count */
    } kind;
    const struct syntax *at;
    const struct syntax *items; /* may be NULL */
    int64_t rounding; /* the multiple that a share is rounded to; 1 for none, 0 if not a constant */
};

enum { SPLIT_MAX_DEALS = 12 };

struct split {
    const struct syntax *at; /* the loop or division that sets the rule */
    struct polynomial work;  /* the items that it deals out */
    bool counts_elements;    /* and not rows or the like */
    struct count_rule rule;
    /* The rule holds only once the clamped shares are rounded to whole blocks, for DataCopy. */
    bool needs_rounding;
    struct deal deals[SPLIT_MAX_DEALS];
    size_t deal_count;
};

/* Any count will do if the cores take turns in a loop, or every division by their number takes care
 * of its remainder and of cores that are left without work. False if no rule makes another count
 * safe, or the cores share something while they run. Scalar stores are left to the caller
 * (pitch.h). Sets up `algebra`, which `work` is in. */
bool split_find(struct split *split, struct algebra *algebra, const struct core_count *count,
                const struct source_model *model);
/* Would UB still hold the buffers if the shares were larger? */
bool split_may_grow(const struct split *split);
/* The elements that make whole 512 B lines, and whole repeats, in every tensor that is copied. */
int64_t gm_line_elements(const struct source_model *model);
