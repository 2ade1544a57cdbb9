/* Checks, on a card, each thing that the npu back end assumes of one. It uses the same callers and
 * installs as a run does. */
#pragma once

#include "base/timing.h"
#include "card/card.h"

struct assumption {
    const char *id;          /* the catalogue states it as "selftest.claim.<id>" */
    enum case_status status; /* CASE_SKIP if it was not run */
    struct text seen;
};

/* Appends to `assumptions`, and calls `announce` before each check. It ends the card's link. Only
 * an interrupt is an error. */
bool self_test_run(struct card *card, void (*announce)(const char *id), GArray **assumptions,
                   GError **err);
