/* A host's split into big and small cores: each gets "blocks / cores", and the first "blocks %
 * cores" of them one more. The block is also the unit of the tile and of the total, so it stays as
 * it is, and the shares get a grain of their own. */
#pragma once

#include "rewrites/cores/split.h"

struct uneven_split {
    const struct syntax *share, *rest; /* the division and the remainder */
    const struct syntax *increment;    /* "share + 1" or "share += 1" */
    int64_t line_blocks;               /* how many blocks make 512 B */
};

/* False unless that is the only split, and the kernel takes both lengths from the host. */
bool uneven_split_find(struct uneven_split *uneven, const struct split *split);
/* Deals out whole lines instead, for totals that consist of those. */
bool uneven_split_align(struct patch *patch, const struct uneven_split *uneven);
