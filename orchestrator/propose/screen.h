/* Screening: a quick look at one candidate, on the user's cases only, before it may cost a round.
 */
#pragma once

#include "orchestrator/gate/speed.h"
#include "orchestrator/propose/proposer.h"

struct candidate {
    const struct idea *idea;
    guint choice[IDEA_MAX_KNOBS]; /* an index into each knob's values */
    const char *variant;
    GArray *changes; /* struct file_change */
    struct plan plan;

    /* Set by screening, and again by the check. */
    const char *problem; /* why it is out: a guard, a build error, a fault or other outputs */
    struct speed speed;
    bool is_checked;
};

/* Guards, build and time. Faults may be missed. Any thread. */
bool candidate_screen(const struct brief *brief, struct candidate *candidate, GError **err);
/* For one that could win: builds its real source, and runs it with every check and scenario. The
 * outputs tell a knob from a constant that changes the result. */
bool candidate_check(const struct brief *brief, struct candidate *candidate, GError **err);
