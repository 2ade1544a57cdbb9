/* Replays a copy with each kind of scalar arithmetic free, and sees what that saves. */
#include "orchestrator/propose/folding.h"

#include "base/array.h"
#include "base/scenario.h"

/* Of a case's time. It is well within what the gate calls a tie. */
#define NEGLIGIBLE_SHARE 0.003

GArray *folding_scenarios(const struct chip *chip)
{
    static const enum model_constant kinds[] = {
        MODEL_SCALAR_OPERATION_CYCLES, MODEL_SCALAR_DIVISION_CYCLES, MODEL_SCALAR_DECISION_CYCLES};
    GArray *scenarios = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *key = chip->model[kinds[i]].key;

        APPEND(&scenarios, (&(struct scenario){key, SCENARIO_SCALED, key, .factor = 0}));
    }
    return scenarios;
}

bool folding_matters(const GArray *evidence)
{
    EACH (const struct evidence, call, evidence) {
        double saved_us = 0;

        EACH (const struct scenario_time, scenario, call->scenarios)
            saved_us += call->time_us - scenario->time_us;
        if (saved_us > NEGLIGIBLE_SHARE * call->time_us)
            return true;
    }
    return false;
}
