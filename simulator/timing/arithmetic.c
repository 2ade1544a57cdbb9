/* The flat costs of a launch and of each call come from real kernels, and so include the usual
 * arithmetic of offsets and loops. Only what exceeds that is charged. This also keeps the time of
 * an ordinary vector kernel the same whichever compiler built it. */
#include "simulator/timing/arithmetic.h"

#include "simulator/timing/playback.h"

#include <string.h>

/* In instructions. A basic block is counted as it begins, ahead of all its calls, so what earlier
 * calls have left over is kept up to a limit. */
enum { INCLUDED_IN_A_CALL = 8, INCLUDED_AT_MOST = 128 };

static const enum model_constant cycles_of[ARITHMETIC_COUNT] = {
    [ARITHMETIC_OPERATION] = MODEL_SCALAR_OPERATION_CYCLES,
    [ARITHMETIC_DIVISION] = MODEL_SCALAR_DIVISION_CYCLES,
    [ARITHMETIC_DECISION] = MODEL_SCALAR_DECISION_CYCLES,
};

uint64_t optim_arithmetic[ARITHMETIC_COUNT];

static uint64_t included;

bool arithmetic_costs(enum model_constant constant)
{
    for (int kind = 0; kind < ARITHMETIC_COUNT; kind++)
        if (cycles_of[kind] == constant)
            return true;
    return false;
}

void arithmetic_add_steps(int site, const uint64_t counts[ARITHMETIC_COUNT], double share)
{
    for (int kind = 0; kind < ARITHMETIC_COUNT; kind++)
        if (counts[kind])
            playback_add(&(struct step){.kind = STEP_SCALAR,
                                        .site = site,
                                        .scalar = {share * (double)counts[kind], cycles_of[kind]}});
}

static void charge_excess(void)
{
    uint64_t done = 0;

    for (int kind = 0; kind < ARITHMETIC_COUNT; kind++)
        done += optim_arithmetic[kind];
    included = MIN(included + INCLUDED_IN_A_CALL, INCLUDED_AT_MOST);
    if (done > included)
        arithmetic_add_steps(NO_SITE, optim_arithmetic, (double)(done - included) / (double)done);
    included -= MIN(done, included);
}

/* The code that runs outside a block is a stand-alone program's host code. */
static bool follows_kernel_code(enum event_kind kind)
{
    return kind >= EVENT_BLOCK_END && kind <= EVENT_CACHE_CLEAN;
}

void arithmetic_settle(enum event_kind next)
{
    if (follows_kernel_code(next))
        charge_excess();
    else
        included = INCLUDED_AT_MOST;
    memset(optim_arithmetic, 0, sizeof optim_arithmetic);
}
