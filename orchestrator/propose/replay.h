/* The proposer whose changes are those of a simulated run, one by one: first the rounds that it
 * kept, and then those that it left for a card to decide. */
#pragma once

#include "orchestrator/record/run.h"
#include "workspace/repository.h"

struct replay {
    const struct run *run; /* it has such a round */
    struct repository *repository;
};
struct proposer replay_proposer(const struct replay *replay);

int replay_count(const struct run *run);
