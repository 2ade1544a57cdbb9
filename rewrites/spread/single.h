/* A msopgen operator that launches one block, and whose tiling is worked out for one. That stays as
 * it is, and only the launch gets more cores. */
#pragma once

#include "rewrites/cores/count.h"
#include "rewrites/spread/nest.h"

/* Does every launch have one block? */
bool launches_one_block(const struct source_model *model);
/* The "p + length * GetBlockIdx()" around the call, which for one block is "p"; else NULL. */
const struct syntax *block_offset_of(const struct syntax *call);

/* The line above a launch on one core often says why that is. */
void drop_stale_comment(struct patch *patch, const struct syntax *launch);
/* Launches the platform's cores, but no more than `nests` (struct nest) have turns for, if the
 * tiling data tells. False if the host is of another kind. */
bool single_launch_anew(struct patch *patch, const struct core_count *count, const GArray *nests,
                        bool has_tail);
