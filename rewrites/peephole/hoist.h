/* Fills and loads that put the same bytes in a TBuf at every turn of a loop. */
#pragma once

#include "checkers/subject.h"
#include "rewrites/peephole/place.h"
#include "rewrites/support/patch.h"

enum hoist_kind {
    HOIST_TO_SETUP,    /* one fill of the whole buffer follows its InitBuffer */
    HOIST_BEFORE_LOOP, /* which is sure to make a turn */
    HOIST_FIRST_TURN,  /* it stays where it is, under a test */
};

struct hoist {
    enum hoist_kind kind;
    const struct syntax *call;
    const struct syntax *place;  /* the InitBuffer call, or the loop */
    const struct syntax *tensor; /* for a setup: the Get call that gives the whole buffer */
};

/* Each struct hoist; with evidence, of calls that ran. NULL for none. */
GArray *hoists_find(const struct subject *subject, const struct ub_map *map);
void hoist_write(struct patch *patch, const struct hoist *hoist);
