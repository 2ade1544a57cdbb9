/* The proposer whose changes are the kept rounds of an earlier run, one by one. */
#pragma once

#include "orchestrator/record/run.h"
#include "workspace/repository.h"

struct replay {
    const struct run *run; /* it has a kept round */
    struct repository *repository;
};
struct proposer replay_proposer(const struct replay *replay);
