/* What calls cost the simulator, in its own instructions, and how the gate keeps that bounded. A
 * scalar kernel may take ten thousand times as many for an element as a vector kernel. */
#pragma once

#include "orchestrator/gate/sample.h"

/* A reference holds a case in doubles, several times over. */
enum { CASE_ELEMENT_LIMIT = 1 << 29 };

/* Elements of its inputs, and of the outputs that it states. */
int64_t case_size(const struct case_spec *spec);

/* Effort is instructions, and this many more for each element: to draw, compute and compare it. */
enum { ELEMENT_EFFORT = 8 };
/* Perf cases that optim writes. Those that cannot differ repeat an earlier one, at no cost. */
enum { GENERATED_CASES = 8 };
/* How many of them may differ, if each takes that effort. */
guint effort_case_count(double effort);

/* Of established samples. */
struct pace effort_pace(const struct sample_set *set);
/* The elements of a case that takes about that many instructions. */
int64_t effort_affordable(struct pace pace, int64_t instructions);

/* Whether a case with that many elements would have results of a size that an exam can afford. */
bool effort_results_fit(struct pace pace, int64_t elements);
/* Whether so many calls on that case fit in an exam's ration. */
bool effort_can_repeat(struct pace pace, const struct case_spec *spec, int times);

/* An empty set for cases like those of `perf`, with limits that are ample for the cheapest. */
struct sample_set effort_new_set(const struct sample_set *perf, double patience_s);
/* Sets aside the costliest new shapes until the rest can be afforded, and raises the set's limits
 * to suit those. */
void effort_ration(struct sample_set *set);
/* The instruction limit for a candidate on an established set: many times what the baseline took.
 */
int64_t effort_allowance(const struct sample_set *set);

/* A call that was cut short is endless if its case is known to be cheap, and is made a time-out.
 * A generated case that may just be costly is made too large. */
void effort_tell_hang(const struct sample_set *set, const struct sample *sample,
                      struct outcome *outcome);
/* Of an outcome that is too large: "about 3e+10 instructions, and the limit is 1e+09". */
const char *effort_excess(const struct outcome *outcome);
