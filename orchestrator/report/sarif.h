/* Reviews as a SARIF 2.1.0 log, which code scanning services and editors read. */
#pragma once

#include "orchestrator/report/review.h"

struct sarif {
    enum language language;
    cJSON *log;
    cJSON *rules, *results, *invocation, *notifications; /* parts of the log */
    GArray *rule_ids;                                    /* strings, as in `rules` */
    GArray *fingerprints;                                /* strings, as in `results` */
};

void sarif_open(struct sarif *sarif, enum language language);
void sarif_clear(struct sarif *sarif);

void sarif_add_review(struct sarif *sarif, const struct review_report *report);
/* An operator that could not be reviewed. */
void sarif_add_failure(struct sarif *sarif, const char *op, struct text why);
