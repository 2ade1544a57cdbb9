/* What must have been true for control to reach a place in a function. */
#pragma once

#include "checkers/source/model.h"

struct condition {
    const struct syntax *test;
    bool holds; /* false in an else branch, or after "if (test) return;" */
};

/* From the branches around `node`, and from the early exits and assertions before it (struct
 * condition; NULL for none). "a && b" that holds, "a || b" that does not, "!a" and a named test are
 * taken apart. Whether a variable has changed since its test is not looked at. */
GArray *conditions_at(const struct syntax *node);

/* Does it say that one value is at most another? */
bool condition_orders(const struct condition *condition, const struct syntax **lesser,
                      const struct syntax **greater);

/* Is it only reached once the platform has named a chip that is not an Atlas A2? */
bool is_for_other_chip(const struct syntax *node);
