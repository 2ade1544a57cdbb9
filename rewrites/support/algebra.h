/* Integer expressions as polynomials, so that tiling code can be compared by what it computes.
 *
 * Names are replaced by their values, from kernel to host, and every division is taken to come out
 * even: "total / cores / 8 / 2" times "16" equals "total / cores". Whatever cannot be opened up,
 * like "x.numel()", is an unknown of its own. */
#pragma once

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

/* Unknowns with a fixed meaning. The rest are handed out as they are met. */
enum unknown {
    UNKNOWN_CORE_INDEX, /* GetBlockIdx() */
    UNKNOWN_TURN,       /* of a loop, from 0 */
    UNKNOWN_TILE,
    UNKNOWN_OFFSET, /* where a core's share starts */
    UNKNOWN_LENGTH, /* of a core's share */
    UNKNOWN_FIRST_FREE,
    UNKNOWN_COUNT = 40,
};

enum { POLYNOMIAL_MAX_TERMS = 10, ALGEBRA_MAX_BINDINGS = 24 };

struct term {
    double factor;
    signed char powers[UNKNOWN_COUNT];
};

/* All zero is the number 0. One that is too complex equals nothing, and so do its results. */
struct polynomial {
    bool is_too_complex;
    size_t count;
    struct term terms[POLYNOMIAL_MAX_TERMS];
};

struct algebra {
    const struct syntax *block_dim; /* what GetBlockNum() stands for; may be NULL */
    /* For sizes of buffers: no division is taken to be even, no name is followed out of its
     * function, and sizeof(T) is that of the widest T. */
    bool for_sizes;
    /* A sum that the host or a member has a name for, like "width - kernel + 1", is one unknown. */
    bool keeps_sums;
    /* Is asked first about every node that is not bound, and may give it a value; may be NULL. */
    bool (*reader)(struct algebra *algebra, const struct syntax *node, struct polynomial *value);

    const struct syntax *unknowns[UNKNOWN_COUNT];
    size_t free_unknowns_used;
    struct binding {
        const void *key;
        struct polynomial value;
    } bindings[ALGEBRA_MAX_BINDINGS];
    size_t binding_count;
};

/* Gives a node, or every use of a symbol, a value. False if there is no room for it. */
bool algebra_bind(struct algebra *algebra, const void *node_or_symbol, struct polynomial value);
struct polynomial algebra_value(struct algebra *algebra, const struct syntax *expression);
bool algebra_is(struct algebra *algebra, const struct syntax *expression, struct polynomial value);
/* The unknown that stands for a node and its equals, without opening it up. */
struct polynomial algebra_unknown(struct algebra *algebra, const struct syntax *node);

/* A name with that value which may be written just before `place`, or NULL. Members count only
 * `with_members`, since they may not have been set yet. */
const struct syntax *algebra_find_name(struct algebra *algebra, struct polynomial value,
                                       const struct syntax *place, bool with_members);
/* May this name or field be written there, by the same measure? */
bool algebra_can_name(const struct syntax *use, const struct syntax *place, bool with_members);

struct polynomial polynomial_number(double number);
struct polynomial polynomial_unknown(int unknown);
/* a + factor * b */
struct polynomial polynomial_add(struct polynomial a, double factor, struct polynomial b);
struct polynomial polynomial_multiply(struct polynomial a, struct polynomial b);
struct polynomial polynomial_divide(struct polynomial a, struct polynomial b);
bool polynomial_equal(struct polynomial a, struct polynomial b);
bool polynomial_is_number(struct polynomial a, double *number);
bool polynomial_has(struct polynomial a, int unknown);

/* The fewest and most bytes that an element of a tensor, or a value of a type, may take. */
struct size_range {
    int64_t least, most;
};
struct size_range element_size(struct type type);
