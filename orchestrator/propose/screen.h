/* Screening: a quick look at one candidate, on the user's cases only, before it may cost a round.
 */
#pragma once

#include "orchestrator/gate/speed.h"
#include "orchestrator/propose/proposer.h"

/* An idea as the search follows it: on the last kept round, or on top of a candidate. */
struct lead {
    const struct idea *idea;
    const char *id;                    /* the idea's, or "<the base's> + <the idea's>" */
    const struct source_model *source; /* in which the idea was found */
    struct candidate *base;            /* the enabling edit that made that source; or NULL */
    bool is_preview;                   /* of the next round: it only tells what its base is worth */
};

struct candidate {
    const struct lead *lead;
    guint choice[IDEA_MAX_KNOBS]; /* an index into each knob's values */
    bool is_rule;                 /* on the size, in place of one value */
    const char *variant;
    GArray *changes; /* struct file_change, its base's included */
    struct plan plan;
    double to_beat; /* the speed-up of something simpler that makes it needless; or 0 */
    double outlook; /* the speed-up of a preview on top of it; or 0 */

    bool wants_results; /* screening is to compare its outputs */
    bool is_unliftable; /* only its real source can be timed; screening may find that out */

    /* Set by screening, and again by the check. */
    struct text problem; /* why it is out: a guard, a build error, a fault or other outputs */
    bool changes_results;
    struct speed speed;
    GArray *evidence; /* struct evidence, for each case */
    bool is_checked;
};

/* Guards, build and time. Faults may be missed. Any thread. */
bool candidate_screen(const struct brief *brief, struct candidate *candidate, GError **err);
/* For one that could win: builds its real source, and runs it with every check and scenario. */
bool candidate_check(const struct brief *brief, struct candidate *candidate, GError **err);

/* A candidate's own source, with what the rewrites make of it. */
struct outlook {
    struct source_model *source;
    GArray *evidence;
    struct subject subject;
    struct review review;
    GArray *ideas; /* struct idea */
};
/* For a sound candidate. `outlook` must be all zero, and stay where it is. Clear it either way. */
bool candidate_look_out(const struct brief *brief, struct candidate *candidate,
                        struct outlook *outlook, GError **err);
void outlook_clear(struct outlook *outlook);
