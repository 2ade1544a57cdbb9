/* Loops and scalar work within one tile. */
#pragma once

#include "checkers/facts/elements.h"
#include "rewrites/retile/shape.h"

/* It goes over the elements of the tile, or takes the same turns however the kernel is tiled. The
 * limit of the first kind is added to the shape's lengths. */
bool inner_loop_fits(struct stream_shape *shape, const struct syntax *loop);
/* A loop over the tile reads or writes its present element. */
bool local_access_fits(struct stream_shape *shape, const struct element_access *access);
/* An assignment or an increment in a turn, of a scalar that no later element or turn sees. */
bool update_is_private(struct stream_shape *shape, const struct syntax *update);
