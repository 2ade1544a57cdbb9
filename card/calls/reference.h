/* The user's reference, timed on the card. It has a process of its own, which has neither the
 * operator nor its vendor package: that could replace the built-in operators that it calls. */
#pragma once

#include "card/calls/sweep.h"

struct timed_reference {
    struct timed_side side;
    cJSON *loading;
    const char *obstacle; /* why it cannot be timed at all, once that is known */
};

/* As sweep_take. Only a lost link or an interrupt is an error. One file is timed for good. */
bool timed_reference_sweep(struct timed_reference *reference, struct card *card,
                           struct uploads *uploads, const struct sweep_request *request,
                           GArray **series, GError **err);
void timed_reference_clear(struct timed_reference *reference);
