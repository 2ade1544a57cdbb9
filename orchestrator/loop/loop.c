#include "orchestrator/loop/loop.h"

#include "base/files.h"
#include "base/process.h"
#include "orchestrator/gate/doubts.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/replay.h"
#include "orchestrator/record/conditions.h"
#include "orchestrator/record/journal.h"
#include "workspace/state.h"

#include <unistd.h>

static const struct step {
    bool (*action)(struct loop *loop, bool *passed, GError **err);
    enum state if_passed;
    enum state if_not;
    bool journalled; /* else a resumed run repeats the step before it, whose work is not stored */
} steps[] = {
    // clang-format off
    [STATE_REVIEW]       = {step_review,       STATE_BASELINE,     STATE_BASELINE,     false},
    [STATE_BASELINE]     = {step_baseline,     STATE_NEXT_ROUND,   STATE_NEXT_ROUND,   false},
    [STATE_NEXT_ROUND]   = {step_next_round,   STATE_CHANGE,       STATE_FINAL,        true},
    [STATE_CHANGE]       = {step_change,       STATE_COMMIT,       STATE_FINAL,        true},
    [STATE_COMMIT]       = {step_commit,       STATE_GUARDS,       STATE_GUARDS,       false},
    [STATE_GUARDS]       = {step_guards,       STATE_BUILD,        STATE_REPAIR,       true},
    [STATE_BUILD]        = {step_build,        STATE_PRECISION,    STATE_REPAIR,       true},
    [STATE_PRECISION]    = {step_precision,    STATE_PERFORMANCE,  STATE_REPAIR,       true},
    [STATE_PERFORMANCE]  = {step_performance,  STATE_KEEP,         STATE_REVERT,       true},
    [STATE_REPAIR]       = {step_repair,       STATE_COMMIT,       STATE_REVERT,       true},
    [STATE_KEEP]         = {step_keep,         STATE_REVIEW_AGAIN, STATE_REVIEW_AGAIN, true},
    [STATE_REVERT]       = {step_revert,       STATE_NEXT_ROUND,   STATE_NEXT_ROUND,   true},
    [STATE_REVIEW_AGAIN] = {step_review_again, STATE_NEXT_ROUND,   STATE_NEXT_ROUND,   true},
    [STATE_FINAL]        = {step_final,        STATE_REPORT,       STATE_REVIEW_AGAIN, true},
    [STATE_REPORT]       = {step_report,       STATE_DONE,         STATE_DONE,         true},
    // clang-format on
};

bool loop_run(struct loop *loop, GError **err)
{
    struct run *run = &loop->run;

    while (run->state != STATE_DONE) {
        const struct step *step = &steps[run->state];
        bool passed = true;

        if ((step->journalled && !journal_save(loop->session, run, err)) || !interrupt_check(err) ||
            !step->action(loop, &passed, err))
            return false;
        run->state = passed ? step->if_passed : step->if_not;
    }
    return journal_save(loop->session, run, err);
}

bool loop_checkout(struct loop *loop, const char *commit, GError **err)
{
    if (loop->tree_commit == commit)
        return true;
    loop->tree_commit = NULL;
    if (!repository_checkout(loop->repository, commit, loop->tree, err))
        return false;
    loop->tree_commit = commit;
    return true;
}

struct source_model *loop_read_source(struct loop *loop, const char *commit, GError **err)
{
    return loop_checkout(loop, commit, err) ? session_read_source(loop->session, loop->tree, err)
                                            : NULL;
}

/* A run that goes on must not check less than it did. */
static bool check_still_screened(const struct loop *loop, GError **err)
{
    const char *why = loop->panel.unscreened.in[LANGUAGE_EN];

    return !why || loop->run.state <= STATE_BASELINE || loop->run.precision.unscreened.in[0] ||
           fail(err, STATUS_ENVIRONMENT,
                "the simulator has looked for faults in run %d so far, and now cannot: %s\nMend "
                "that, or start a new run without it, with `optim run`",
                loop->run.number, why);
}

bool loop_need_baseline(struct loop *loop, GError **err)
{
    struct panel *panel = &loop->panel;
    struct run *run = &loop->run;

    if (panel->simulated.build || panel->measured.build)
        return true;
    if (run->precision.unscreened.in[0] && panel->simulated.backend)
        panel_excuse_simulator(panel, run->precision.unscreened);
    if (!loop_checkout(loop, run->baseline_commit, err) ||
        !panel_establish(panel, loop->session, loop->tree, err))
        return false;
    run->conditions.cases_digest = conditions_digest(panel_examiner(panel)->cases_text);
    return panel_check(panel, err) && check_still_screened(loop, err);
}

bool loop_restart(struct loop *loop, GError **err)
{
    const struct session *session = loop->session;
    const struct config *config = &session->project.config;
    struct run *run = &loop->run;
    struct snapshot snapshot = {0};

    run_clear(run);
    if (!repository_snapshot(loop->repository, &session->op, &snapshot, err))
        return false;
    *run = (struct run){
        .op = session->op.name,
        .number =
            1 + MAX(journal_last(session), repository_last_run(loop->repository, session->op.name)),
        .round_limit = config->rounds,
        .budget = config->budget,
        .only = config->only ? g_array_copy(config->only) : NULL,
        .skip = config->skip ? g_array_copy(config->skip) : NULL,
        .baseline_commit = snapshot.commit,
        .has_edits = snapshot.has_edits,
        .git_folder =
            repository_is_private(loop->repository) ? intern(".optim/repository.git") : NULL,
        .test_folder = session->op.test_folder,
    };
    record_copy(&backend_facts_type, &run->backend, &session->backend.facts);
    conditions_take(&run->conditions, session, snapshot.tree,
                    panel_examiner(&loop->panel)->cases_text);
    return true;
}

/* The search goes on as it began, whatever the flags say now. */
static void restore_settings(struct config *config, const struct run *run)
{
    config->budget = run->budget;
    g_clear_pointer(&config->only, g_array_unref);
    g_clear_pointer(&config->skip, g_array_unref);
    config->only = run->only ? g_array_copy(run->only) : NULL;
    config->skip = run->skip ? g_array_copy(run->skip) : NULL;
}

/* Swaps the new run for the last one, if that can go on. */
static void continue_last(struct loop *loop, enum loop_start start)
{
    g_auto(Run) last = {0};

    if (!journal_load(loop->session, 0, &last, NULL) || last.is_try != (start == LOOP_STACK) ||
        last.confirms != loop->run.confirms || (last.state == STATE_DONE && start == LOOP_RESUME))
        return;
    struct text stale = conditions_differ(&last, &loop->run);

    if (stale.in[0]) {
        progress_note(
            SAY("progress.stale", WITH("run", "%d", last.number), WITH_TEXT("why", stale)));
        return;
    }
    progress_note(SAY("progress.continue", WITH("run", "%d", last.number)));
    restore_settings(&loop->session->project.config, &last);
    run_clear(&loop->run);
    loop->run = last;
    last = (struct run){0};
}

bool loop_open(struct loop *loop, struct session *session, const struct proposer *proposer,
               enum loop_start start, GError **err)
{
    *loop = (struct loop){.session = session, .proposer = proposer};
    if (session->op.recipe.layout == LAYOUT_PROGRAM)
        return op_check_callable(&session->op, err); /* which says why it is not */
    if (!panel_open(&loop->panel, session, err) || !state_create(&session->project, err) ||
        !state_lock(&session->project, &session->op, &loop->lock, err))
        return false;
    if (session_is_simulated(session))
        loop->doubts = doubts_list(session->backend.chips[0]);
    loop->panel.simulated.perf.timing.scenarios = loop->doubts;
    loop->tree = state_path(&session->project, path_join("work", session->op.name));
    loop->repository = repository_open(&session->project, err);
    if (!loop->repository || !loop_restart(loop, err))
        return false;
    if (start != LOOP_NEW)
        continue_last(loop, start);
    return true;
}

void loop_confirm(struct loop *loop, const struct run *original)
{
    struct run *run = &loop->run;

    run->confirms = original->number;
    run->round_limit = replay_count(original);
    run->baseline_commit = original->baseline_commit;
    run->has_edits = original->has_edits;
    run->conditions.source_tree = original->conditions.source_tree;
    continue_last(loop, LOOP_RESUME);
}

bool loop_add_try(struct loop *loop, GError **err)
{
    struct run *run = &loop->run;
    struct round *last = run_last_round(run);

    if (last && last->decision == DECISION_OPEN) {
        record_clear(&round_type, last);
        g_array_set_size(run->rounds, run->rounds->len - 1);
    }
    run->is_try = true;
    run->round_limit = (int)LENGTH(run->rounds) + 1;
    if (run->state == STATE_REVIEW)
        return true;
    run->state = STATE_REVIEW_AGAIN;
    return repository_set_branch(loop->repository, run_branch(run, "result"),
                                 run_result_commit(run), err);
}

void loop_clear(struct loop *loop)
{
    entrant_clear(&loop->candidate);
    build_free(loop->result);
    panel_clear(&loop->panel);
    g_clear_pointer(&loop->doubts, g_array_unref);
    if (loop->tree)
        path_remove(loop->tree);
    if (loop->repository)
        repository_free(loop->repository);
    if (loop->lock > 0)
        close(loop->lock);
    run_clear(&loop->run);
}
