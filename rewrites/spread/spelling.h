/* Kernel text for a size, out of the names that a loop itself reads. Results are interned. */
#pragma once

#include "rewrites/spread/outline.h"

/* A name or a product that has that value both just before the loop and inside it; else NULL. */
const char *spell_size(const struct outline *outline, const struct visit *loop, struct sum size);
/* The same for the value of an expression in the loop, which is kept as it is written if it can
 * be. The result is an operand of any operator. */
const char *spell_operand(const struct outline *outline, const struct visit *loop,
                          const struct syntax *expression, struct sum size);
/* The text of a test that the loop makes, if it means the same just before the loop; else NULL. */
const char *spell_test(const struct visit *loop, const struct syntax *test);
