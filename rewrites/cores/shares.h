/* Writes shares that start where a line does. Each function returns false if it cannot. */
#pragma once

#include "rewrites/cores/count.h"
#include "rewrites/support/lines.h"

#define SHARES_FILL_GM_LINES "Shares are multiples of this many elements: whole 512-byte lines."
#define SHARES_FILL_CACHE_LINES                                                                    \
    "Shares are multiples of this, so that no two cores store into one cache line."

/* Rounds the ceiling division `share` up to a multiple of a new constant. */
bool share_round(struct patch *patch, const struct syntax *share, int64_t grain,
                 const char *comment);

/* The statement after the one that defines `share`; NULL unless a local or a member gets it. */
const struct syntax *after_share(const struct syntax *share);
/* Has the share grow, there, until its stores (struct line_use) fill whole lines. */
bool share_fill_lines(struct patch *patch, const struct syntax *share, const GArray *uses);

/* Has a loop in which `cores` (an operand) take turns give each a run of consecutive turns instead,
 * whose stores (struct line_use) fill whole lines. */
bool loop_take_run(struct patch *patch, const struct syntax *loop, const char *cores,
                   const GArray *uses);
