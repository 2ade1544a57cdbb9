/* Picks the loops of a kernel class to vectorise, and how. */
#pragma once

#include "checkers/subject.h"
#include "rewrites/vectorise/room.h"

/* struct nest, in source order; they neither hold nor call one another. `with_blocks` allows two
 * axes. Adds to the kernel's `scalar_only` what it finds must not be copied. */
GPtrArray *choose_nests(struct kernel *kernel, const struct tile_room *room, bool with_blocks);
/* The share of a core's time that the loop's accesses take, in the case where that is largest. */
double loop_share(const struct subject *subject, const struct syntax *loop);
