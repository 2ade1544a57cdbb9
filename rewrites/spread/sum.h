/* Exact integer polynomials over numbered atoms (atoms.h). Unlike support/algebra.h, they take no
 * division to come out even, so they can carry a proof about addresses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SUM_MAX_TERMS = 10, PRODUCT_MAX_ATOMS = 8 };

typedef uint16_t atom_id; /* 0 is none */

struct product {
    int64_t factor;
    atom_id atoms[PRODUCT_MAX_ATOMS]; /* in falling order, so the unused ones come last */
};

/* All zero is the number 0. A lost sum equals nothing, and what is computed from it is lost too. */
struct sum {
    bool is_lost;
    size_t count;
    struct product terms[SUM_MAX_TERMS];
};

#define SUM_LOST ((struct sum){.is_lost = true})

/* EACH_ATOM (id, &sum) { ... }: once for each time that it occurs. Leave it with return. */
#define EACH_ATOM(id, sum)                                                                         \
    for (size_t id##_at = 0; id##_at < (sum)->count * PRODUCT_MAX_ATOMS; id##_at++)                \
        for (atom_id id =                                                                          \
                 (sum)->terms[id##_at / PRODUCT_MAX_ATOMS].atoms[id##_at % PRODUCT_MAX_ATOMS];     \
             id; id = 0)

struct sum sum_number(int64_t number);
struct sum sum_atom(atom_id atom);
struct sum sum_term(struct product term);

struct sum sum_add(struct sum a, struct sum b);
struct sum sum_subtract(struct sum a, struct sum b);
struct sum sum_multiply(struct sum a, struct sum b);
/* Lost unless `b` is `a` itself, or one term that divides each of its terms. */
struct sum sum_divide(struct sum a, struct sum b);
/* The terms of `a` that `b` does not divide. */
struct sum sum_remainder(struct sum a, struct sum b);
/* The `c` of "a = c * atom + rest". */
struct sum sum_coefficient(struct sum a, atom_id atom, struct sum *rest);

bool sum_equal(struct sum a, struct sum b);
bool sum_is(struct sum a, int64_t number);
bool sum_is_number(struct sum a, int64_t *number);
/* The atom that it is, or 0. */
atom_id sum_as_atom(struct sum a);
