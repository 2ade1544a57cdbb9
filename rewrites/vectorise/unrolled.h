/* Loops that were unrolled by hand. */
#pragma once

#include "rewrites/vectorise/counting.h"

/* Does each turn of `loop`, which may be NULL, do what several turns of `tail` would, but for the
 * order of sums? Then the tail alone can do it all. */
bool unrolls(const struct syntax *loop, const struct counting *tail);
