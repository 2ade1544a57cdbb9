/* The integers that sums are made of, what is known about them, and proofs from that. As in
 * flow.h, what the host passes is taken to be neither negative nor so large as to overflow. */
#pragma once

#include "rewrites/spread/sum.h"

#include <glib.h>

struct atom {
    const char *name; /* interned: an operation on the two operands; NULL for a value of its own */
    struct sum left, right;
    unsigned loop; /* the number of the innermost loop in which it may change; 0 for none */
    bool is_natural;
    struct sum least, most[2]; /* lost if not known */
};

/* A test that has come out one way, on top of those before it. NULL is none. */
struct fact {
    atom_id test;
    bool holds;
    const struct fact *before;
};

struct atoms {
    GArray *list; /* struct atom; that of id 1 is the first */
    bool is_full; /* ids have run out, and nothing that was proved since counts */
};

/* Valid until the next atom is added. */
struct atom *atom_at(const struct atoms *atoms, atom_id id);
/* One that equals no other, and has no bounds yet. */
atom_id atom_new(struct atoms *atoms, unsigned loop, bool is_natural);
/* A size that is the same wherever it has that name. */
struct sum atom_named(struct atoms *atoms, const char *name);
/* What C's operator gives, or "min", "max", or any other function of two integers by its name. */
struct sum atom_operation(struct atoms *atoms, const char *name, struct sum left, struct sum right);

/* The highest `loop` of its atoms. */
unsigned sum_loop(const struct atoms *atoms, struct sum sum);
/* Can `lesser <= greater` be shown? */
bool sum_at_most(const struct atoms *atoms, const struct fact *facts, struct sum lesser,
                 struct sum greater);

/* Is `fact` one of `facts`, or NULL? */
bool facts_include(const struct fact *facts, const struct fact *fact);
