/* The methods of the tile class. In their texts, "$" is the library's namespace and "@" starts a
 * method; TILE, TENSOR and GLOBAL are the types of parameters; and in "`a`b`", a is for loads that
 * take ranges and b for those that take counts. */
#pragma once

#include "rewrites/vectorise/tile_class.h"

struct tile_method {
    uint64_t needs;
    const char *text; /* NULL for a part that is no method */
};
extern const struct tile_method tile_methods[PART_COUNT];
