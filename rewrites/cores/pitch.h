/* How a kernel's scalar stores follow the items that its cores are dealt. Two cores must never
 * store into one line of the data cache (G11), and that depends on the pitch: the elements from one
 * item's outputs to the next one's. */
#pragma once

#include "rewrites/cores/ruler.h"
#include "rewrites/cores/stores.h"

struct pitch {
    const struct syntax *tensor;
    struct polynomial elements; /* in the ruler's algebra */
    const struct deal *deal;    /* which gives the store its items */
    bool follows_share;         /* a core starts at its index times the deal's share, in items */
    bool is_dense;              /* an item stores nothing beyond its pitch */
};

/* False unless the address is shown to follow the core by whole pitches, and no data. */
bool pitch_of(struct ruler *ruler, const struct split *split, const struct gm_store *store,
              struct pitch *pitch);
/* The fewest items that fill whole lines; 0 if that depends on the shapes. */
int64_t pitch_group(const struct pitch *pitch);

/* Appends the pitches (struct pitch) as they can be written before `place` (struct line_use), on
 * the host or in the kernel. False if one has no spelling there. */
bool pitches_spell(const struct ruler *ruler, const GArray *pitches, struct patch *patch,
                   const struct syntax *place, GArray **uses);
