/* A kernel's calls in the order in which they run, with its own functions unfolded. A loop's body
 * is listed once, and the branches of an if one after the other. */
#pragma once

#include "checkers/source/model.h"

/* One call, on one path from the entry. */
struct step {
    const struct syntax *call;
    const struct step *caller; /* the call of the function that holds it; NULL in the outermost */
};

/* One loop, on one such path. */
struct step_loop {
    const struct syntax *loop; /* NULL for none */
    const struct step *caller;
};

struct walk {
    GPtrArray *steps; /* struct step *, which it owns: every call */
    /* The kernel is too large or too deep, or a value came too long a way. So that something was
     * not seen does not show that it is not there. */
    bool is_cut_short;
};
struct walk kernel_walk(const struct source_model *source);
void walk_clear(struct walk *walk);
typedef struct walk Walk; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

struct step_loop step_innermost_loop(const struct step *step);
struct step_loop step_outer_loop(struct step_loop inner);
bool step_is_in(const struct step *step, struct step_loop loop);
/* Does a branch within the loop decide whether it runs? */
bool step_is_conditional_in(const struct step *step, struct step_loop loop);

/* Is an expression of the step's function sure to go through the same values in every turn of the
 * loop? Unlike turn_moves_on(), it tells the calls of one function apart. The counted loops further
 * in that it moves with are added to `inner`, which may be NULL. */
bool step_repeats(struct walk *walk, const struct step *step, const struct syntax *expression,
                  struct step_loop loop, GPtrArray *inner);
