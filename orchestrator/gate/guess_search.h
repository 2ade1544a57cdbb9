/* The search for one guess at an operator's arguments that the baseline gets right. */
#pragma once

#include "orchestrator/gate/guess.h"
#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

struct found_guess {
    struct guess guess;
    struct pace pace;
    double output_share; /* elements of its results, for each of its arguments' */
    bool is_faulty;      /* on that guess, by its own doing */
    bool is_meagre;      /* it has hardly any elements, and no better one works */
};

/* Tries each guess with the values of `seed`. If none works, the error says why the one that got
 * furthest did not. */
bool guess_search(const struct session *session, const struct build *baseline,
                  const struct host_checks *checks, uint64_t seed, struct found_guess *found,
                  GError **err);

/* Whether the baseline did as well on an established sample as on the guess that was found. */
bool guess_serves(const struct session *session, const struct found_guess *found,
                  const struct sample *sample);
/* Why the baseline did not get a sample right; may be NULL. */
const char *guess_failure(const struct sample *sample);
