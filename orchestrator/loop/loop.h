/* The loop: a table of states, journalled before each step, so that resuming is the ordinary path.
 *
 *   review, baseline, then for each round:
 *     next_round, change, commit, guards, build, precision, performance, keep, review_again.
 *   A no from the guards, the build or precision leads to repair, which goes back to commit or on
 *   to revert; a no from performance leads to revert. With no round or no change left: final, which
 *   measures the result, or in the simulator checks the patches to offer; and report.
 *
 * Whatever a step needs that is not in the record (a checkout, a build, the baseline's outputs) it
 * asks the loop for, which makes it again if it is missing. */
#pragma once

#include "orchestrator/gate/panel.h"
#include "orchestrator/record/run.h"
#include "workspace/repository.h"

struct loop {
    struct session *session;
    const struct proposer *proposer;
    struct run run;
    struct repository *repository;
    int lock;

    /* Made on demand, and never stored. */
    struct panel panel;
    GArray *doubts;   /* struct scenario: in a simulated run, those in which a gain must hold */
    const char *tree; /* the private work tree */
    const char *tree_commit;  /* what it holds; NULL while it is being edited */
    struct entrant candidate; /* of the open round */
    struct build *result;     /* of the last kept round, on the back end that measures */
};

enum loop_start {
    LOOP_NEW,
    LOOP_RESUME, /* the last run, if it was interrupted and its baseline is not stale */
    LOOP_STACK,  /* one more round on the last run, if that was a try and is not stale */
};

/* Locks the operator and chooses or creates the run. Clear the loop either way. */
bool loop_open(struct loop *loop, struct session *session, const struct proposer *proposer,
               enum loop_start start, GError **err);
/* Sets the run aside for a new one on the working tree. */
bool loop_restart(struct loop *loop, GError **err);
/* Makes the new run one that re-judges `original`; or goes on with the last, if that was such a run
 * and was interrupted. */
void loop_confirm(struct loop *loop, const struct run *original);
/* Makes room for exactly one more round, in place of one that was interrupted. */
bool loop_add_try(struct loop *loop, GError **err);
/* Takes the run from its state to the end. */
bool loop_run(struct loop *loop, GError **err);
void loop_clear(struct loop *loop);
typedef struct loop Loop; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loop, loop_clear)

/* For the steps: the work tree at a commit, and the baseline, built, run and right. */
bool loop_checkout(struct loop *loop, const char *commit, GError **err);
struct source_model *loop_read_source(struct loop *loop, const char *commit, GError **err);
bool loop_need_baseline(struct loop *loop, GError **err);
