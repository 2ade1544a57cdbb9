/* What every finder needs to decide on an idea and to offer it. */
#pragma once

#include "rewrites/rewrites.h"

/* Of the cases that `is_hopeful` about, the slowest; NULL if there is none. A case that already
 * runs at the speed of memory is never hopeful. */
const struct evidence *hopeful_case(const struct subject *subject,
                                    bool (*is_hopeful)(const struct evidence *evidence,
                                                       const struct subject *subject));

/* Did some case make the call? True without evidence. */
bool call_has_run(const struct subject *subject, const struct syntax *call);
/* The most that doing without `calls` (const struct syntax *) could save, as a share of a case's
 * time and in the mean over the cases. NaN without evidence. */
double calls_time_share(const struct subject *subject, const GPtrArray *calls);
/* Could saving that share pass the gate? NaN could. */
bool share_could_pass(double share);

/* Gives the idea one more knob, with the positive ones of `values`, each once. */
void idea_add_knob(struct idea *idea, const char *name, const int64_t *values, size_t count);
/* Appends the idea if its first choice of values can be written, and else releases it. */
void idea_offer(GArray **ideas, struct idea *idea);
void idea_clear(struct idea *idea);
