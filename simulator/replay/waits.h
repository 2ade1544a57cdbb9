/* When the cores of one launch let each other go on. Such cores start together, so their times
 * compare. */
#pragma once

#include "simulator/replay/step.h"

enum { RECENT_STORES = 256 };

/* All zero at first. */
struct waits {
    GHashTable *channels; /* double */
    struct flag_store {
        uint64_t start;
        uint64_t end;
        double done;
    } stores[RECENT_STORES];
    uint64_t store_count;
};

void waits_clear(struct waits *waits);

/* A STEP_SIGNAL or STEP_STORED that takes effect at `time`. */
void waits_note(struct waits *waits, const struct step *step, double time);
/* When a STEP_AWAIT or STEP_POLL may go on. */
double waits_end(struct waits *waits, const struct step *step);
