/* The steps that make a round's change and write its history. */
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/reports.h"

#include <math.h>

/* Leaves the change in the work tree. `repairs` is the open round, or NULL for a new one. */
static bool ask_proposer(struct loop *loop, const struct round *repairs,
                         const GArray *failed_variants, struct proposal *proposal, GError **err)
{
    struct run *run = &loop->run;
    int number = (int)LENGTH(run->rounds) + !repairs;
    g_autoptr(GArray) failed_ideas = NULL;

    if (!loop_need_baseline(loop, err))
        return false;
    g_autoptr(SourceModel) source = loop_read_source(loop, run_result_commit(run), err);

    if (!source)
        return false;
    EACH (const struct round, round, run->rounds)
        if (round->decision == DECISION_REVERTED)
            strings_add(&failed_ideas, round->proposal.idea);
    struct subject subject = session_subject(loop->session, source, run_result_evidence(run));
    struct brief brief = {
        .session = loop->session,
        .baseline = loop->panel.simulated.backend && run_result_evidence(run)
                        ? &loop->panel.simulated
                        : NULL,
        .tree = loop->tree,
        .subject = &subject,
        .evidence = run_result_evidence(run),
        .review = &run->review,
        .failed_ideas = failed_ideas,
        .barred_ideas = &run->barred_ideas,
        .is_measured = !run->backend.simulated,
        .is_last_round = number >= run->round_limit || run->until_gain,
        .idea = repairs ? repairs->proposal.idea : NULL,
        .failed_variants = failed_variants,
        .round = number,
    };

    loop->tree_commit = NULL;
    return loop->proposer->propose(loop->proposer, &brief, proposal, err);
}

static struct round open_round(const struct loop *loop, int number, const struct proposal *proposal)
{
    return (struct round){
        .number = number,
        .proposer = loop->proposer->name,
        .proposal = *proposal,
        .branch = run_branch(&loop->run, internf("round-%d", number)),
        .speedup = NAN,
    };
}

bool step_change(struct loop *loop, bool *passed, GError **err)
{
    struct run *run = &loop->run;
    struct proposal proposal;

    if (!ask_proposer(loop, NULL, NULL, &proposal, err))
        return false;
    *passed = proposal.idea != NULL;
    run->exhausted = !*passed;
    if (*passed) {
        struct round round = open_round(loop, (int)LENGTH(run->rounds) + 1, &proposal);

        APPEND(&run->rounds, &round);
    } else {
        run->last_search = proposal;
    }
    return true;
}

bool step_repair(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);
    g_autoptr(GArray) failed = round->failed_variants ? g_array_copy(round->failed_variants) : NULL;
    struct proposal proposal = {0};

    strings_add(&failed, round->proposal.variant);
    if ((int)failed->len < loop->proposer->attempts &&
        !ask_proposer(loop, round, failed, &proposal, err))
        return false;
    *passed = proposal.idea != NULL;
    if (!*passed)
        return true;
    progress_note(SAY("progress.repair", WITH("round", "%d", round->number),
                      WITH_TEXT("why", round->detail)));
    struct round again = open_round(loop, round->number, &proposal);

    again.failed_variants = g_steal_pointer(&failed);
    again.failed_attempts = g_steal_pointer(&round->failed_attempts);
    APPEND(&again.failed_attempts, (&(struct attempt){round->proposal.plan.title, round->reason,
                                                      round->detail, round->at}));
    record_clear(&round_type, round);
    *round = again;
    return true;
}

bool step_commit(struct loop *loop, bool *passed, GError **err)
{
    struct round *round = run_last_round(&loop->run);
    const char *parent = run_result_commit(&loop->run);
    g_autofree char *message = report_commit_message(&loop->run, round);
    g_autofree char *patch = NULL;

    (void)passed;
    entrant_clear(&loop->candidate);
    round->commit = repository_commit(loop->repository, parent, loop->tree, message, err);
    if (!round->commit ||
        !repository_diff(loop->repository, parent, round->commit, &round->files, &patch, err))
        return false;
    round->patch = intern(patch);
    return repository_set_branch(loop->repository, round->branch, round->commit, err);
}

/* The record changes only once git has the verdict. */
bool round_decide(struct loop *loop, struct round *round, enum decision decision, GError **err)
{
    const struct run *run = &loop->run;
    struct round before = *round;

    round->decision = decision;
    g_autofree char *message = report_commit_message(run, round);

    round->commit = repository_reword(loop->repository, before.commit, message, err);
    if (!round->commit ||
        !repository_set_branch(loop->repository, round->branch, round->commit, err) ||
        ((decision == DECISION_KEPT || before.decision == DECISION_KEPT) &&
         !repository_set_branch(loop->repository, run_branch(run, "result"), run_result_commit(run),
                                err))) {
        *round = before;
        return false;
    }
    progress_note(report_round_line(run, round));
    return true;
}

bool step_keep(struct loop *loop, bool *passed, GError **err)
{
    (void)passed;
    build_free(loop->result);
    loop->result = g_steal_pointer(&loop->candidate.measured);
    return round_decide(loop, run_last_round(&loop->run), DECISION_KEPT, err);
}

bool step_revert(struct loop *loop, bool *passed, GError **err)
{
    (void)passed;
    entrant_clear(&loop->candidate);
    return round_decide(loop, run_last_round(&loop->run), DECISION_REVERTED, err);
}
