/* The loop's steps. Each may be repeated from the record alone. `*passed` starts as true, and says
 * which way the table goes on; returning false is an error that stops the run. */
#pragma once

#include "orchestrator/gate/speed.h"
#include "orchestrator/loop/loop.h"

/* Before, between and after the rounds: run_steps.c. */
bool step_review(struct loop *loop, bool *passed, GError **err);
bool step_baseline(struct loop *loop, bool *passed, GError **err);
bool step_next_round(struct loop *loop, bool *passed, GError **err);
bool step_review_again(struct loop *loop, bool *passed, GError **err);
bool step_report(struct loop *loop, bool *passed, GError **err);

/* A round's change and its history: round_steps.c. */
bool step_change(struct loop *loop, bool *passed, GError **err);
bool step_repair(struct loop *loop, bool *passed, GError **err);
bool step_commit(struct loop *loop, bool *passed, GError **err);
bool step_keep(struct loop *loop, bool *passed, GError **err);
bool step_revert(struct loop *loop, bool *passed, GError **err);
/* Puts the verdict into the round's commit, and moves the result's branch to suit. */
bool round_decide(struct loop *loop, struct round *round, enum decision decision, GError **err);

/* The gate, in its order: gate_steps.c. */
bool step_guards(struct loop *loop, bool *passed, GError **err);
bool step_build(struct loop *loop, bool *passed, GError **err);
bool step_precision(struct loop *loop, bool *passed, GError **err);
bool step_performance(struct loop *loop, bool *passed, GError **err);
/* The first three at once, for a change on top of the result that is none of the run's rounds. */
bool round_check(struct loop *loop, struct round *round, bool *passed, GError **err);
/* Gives the round its speed-up and reason. Returns whether it is faster. */
bool round_take_speed(struct round *round, const struct speed *speed, struct text detail);

/* Ends a simulated run with the changes that only a card can judge: patches.c. */
bool offer_patches(struct loop *loop, GError **err);

/* With a back end that measures: measured_steps.c. The first two end the steps of their names. */
bool measure_baseline(struct loop *loop, GError **err);
bool measure_round(struct loop *loop, bool *passed, GError **err);
bool step_final(struct loop *loop, bool *passed, GError **err);
