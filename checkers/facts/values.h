/* Where values come from and go to, and where a node stands in its function. */
#pragma once

#include "checkers/source/flow.h"

/* What a name may hold, or what a call of the operator's function may return (struct definition);
 * NULL for any other node. The caller frees the array. */
GArray *value_definitions(const struct syntax *node);
/* The values (const struct syntax *) that a name may have at that place; NULL if one is unknown,
 * or it is not a name. The zero that a member holds until it is set up does not count. */
GPtrArray *values_of(const struct syntax *use);
/* Follows casts and names for as long as all their values lead to the same expression. */
const struct syntax *origin_of(const struct syntax *expression);
/* The value of an integer expression; NaN unless the source fixes it. */
double constant_of(const struct syntax *expression);
/* Is the value of `source`, a node, used to compute `expression`? */
bool depends_on(const struct syntax *expression, const struct syntax *source);
/* What `value` is the whole value of, casts aside: a SYNTAX_VARIABLE, the left of "=", or NULL. */
const struct syntax *target_of(const struct syntax *value);
bool is_assigned_to(const struct syntax *use);

const struct syntax *function_of(const struct syntax *node);
/* The statement of its function's outermost block that holds `node`. */
const struct syntax *outer_statement(const struct syntax *node);
/* Of two nodes, either of which may be NULL, the one that comes first. */
const struct syntax *earlier(const struct syntax *a, const struct syntax *b);
