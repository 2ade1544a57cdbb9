/* A whole review. Checkers run nothing, so this runs for them: it looks for habits, answers their
 * what-ifs, and tries optim's own fixes. */
#pragma once

#include "orchestrator/gate/baseline.h"

struct review_request {
    const struct source_model *source;
    const GArray *evidence;           /* struct evidence, one for each case; NULL for source only */
    const struct card_counters *card; /* or NULL */

    /* With evidence: the cases that it is of, and a build of `source` for the simulator. Neither
     * for a stand-alone program, which program_examine() has run. */
    const struct baseline *baseline;
    const struct build *build;
    const GArray *case_numbers; /* guint: the case of each evidence; NULL if every case has one */

    bool looks_for_fixes;
    const char *tree; /* where `source` lies, if fixes are to be screened; else NULL */
};

/* Overwrites `review`. Clear it either way. */
bool review_operator(const struct session *session, const struct review_request *request,
                     struct review *review, GError **err);
