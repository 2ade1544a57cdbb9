/* The addresses of a kernel that shares out its work, as polynomials. The counter of a loop in
 * which cores take turns is UNKNOWN_TURN, and a share is UNKNOWN_LENGTH. */
#pragma once

#include "checkers/facts/elements.h"
#include "rewrites/cores/split.h"

enum { RULER_MAX_QUOTIENTS = 10 };

/* An algebra for addresses, in which a division of what varies is not taken to come out even. */
struct ruler {
    struct algebra algebra; /* first, so that its reader finds the rest */
    const struct core_count *count;
    struct known_quotient {
        struct polynomial dividend, divisor, value;
    } quotients[RULER_MAX_QUOTIENTS];
    size_t quotient_count;
    int steps;
};
void ruler_init(struct ruler *ruler, const struct core_count *count, const struct split *split);
struct polynomial ruler_value(struct ruler *ruler, const struct syntax *expression);
/* Does the unknown stand for a division that need not come out even? */
bool ruler_is_quotient(const struct ruler *ruler, int unknown);

/* What a value changes with. Each outweighs those before it. */
enum motion { MOTION_NONE, MOTION_COUNT, MOTION_LOOP, MOTION_CORE, MOTION_DATA };
/* The unknown of a variable that a loop moves on has its declaration for a node, and is how far it
 * has come. */
enum motion ruler_motion(const struct ruler *ruler, int unknown);
enum motion ruler_most_motion(const struct ruler *ruler, struct polynomial value);
