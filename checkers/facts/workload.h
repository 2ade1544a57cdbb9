/* How much work a kernel has, and whether cores could share it, as far as the source shows. */
#pragma once

#include "checkers/subject.h"

/* Is it computed from a tensor's shape, or from anything else that the caller chooses? */
bool is_caller_sized(const struct syntax *value);

/* The most that a loop makes. INFINITY if the caller decides; NaN if the source does not show. */
double loop_turns(const struct syntax *loop);
/* Those that it always makes; NaN unless the source fixes them. */
double loop_fixed_turns(const struct syntax *loop);
/* False if the source shows that it takes one turn at most. */
bool loop_may_repeat(const struct syntax *loop);

enum workload {
    WORKLOAD_UNKNOWN,
    WORKLOAD_SMALL, /* the source fixes it, at a few microseconds of a core */
    WORKLOAD_LARGE, /* it is fixed at more, or grows with the input */
};
/* That of one core. */
enum workload workload_of(const struct subject *subject);

/* Does no loop reach GM, so that a core's whole share has to fit in UB? */
bool share_fits_ub(const struct subject *subject);

/* Does a turn go on from a result of the one before, as in a running sum? */
bool loop_carries_state(const struct syntax *loop);

/* The outermost loop that stores to GM, if each of its turns has outputs of its own and no loop of
 * the kernel carries a result from turn to turn; else NULL. */
const struct syntax *independent_outer_loop(const struct subject *subject);
/* Of the outermost loops that store to GM, the one that seems to reach GM most often, or NULL.
 * `is_main` gets whether no other loop does so far more often. */
const struct syntax *busiest_storing_loop(const struct subject *subject, bool *is_main);
/* Does the kernel read nothing, and store no more than the length of one axis of a tensor? */
bool only_fills_an_axis(const struct subject *subject);
