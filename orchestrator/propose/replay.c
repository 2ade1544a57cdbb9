#include "orchestrator/propose/replay.h"

#include "orchestrator/record/journal.h"

#include <math.h>

int replay_count(const struct run *run)
{
    return run_kept_count(run) + run_offered_count(run);
}

static const struct round *replayed_round(const struct run *run, int position)
{
    EACH (const struct round, round, run->rounds)
        if (round->decision == DECISION_KEPT && --position == 0)
            return round;
    EACH (const struct round, round, run->rounds)
        if (round_is_offered(round) && --position == 0)
            return round;
    return NULL;
}

/* How an earlier confirmation found the round wrong, if one did. A race may pass the next time, so
 * it gets no second chance. */
static struct text earlier_failure(const struct session *session, const struct run *original,
                                   const struct round *replayed)
{
    for (int number = journal_last(session); number > original->number; number--) {
        g_auto(Run) run = {0};

        if (!journal_load(session, number, &run, NULL) || run.confirms != original->number)
            continue;
        EACH (const struct round, round, run.rounds)
            if (round->proposal.replays == replayed->number &&
                round->decision == DECISION_REVERTED &&
                (round->reason == REASON_PRECISION || round->reason == REASON_FAULT))
                return SAY("confirm.failed_before", WITH("run", "%d", number),
                           WITH_TEXT("why", round->detail));
    }
    return (struct text){0};
}

static bool propose_again(const struct proposer *proposer, const struct brief *brief,
                          struct proposal *proposal, GError **err)
{
    const struct replay *replay = proposer->data;
    const struct round *round = replayed_round(replay->run, brief->round);
    const struct round *parent = run_kept_before(replay->run, round->number);
    g_autoptr(GArray) conflicts = NULL;

    *proposal = round->proposal;
    proposal->replays = round->number;
    /* On top of other code than it was made for, the simulator predicts afresh. */
    proposal->expected_speedup =
        brief->failed_ideas || round_is_offered(round) ? NAN : round->speedup;
    if (!repository_pick(replay->repository, parent ? parent->commit : replay->run->baseline_commit,
                         round->commit, brief->tree, &conflicts, err))
        return false;
    proposal->problem =
        conflicts ? SAY(round_is_offered(round) ? "confirm.offer_conflict" : "confirm.conflict",
                        WITH("files", "%s", strings_join(conflicts, ", ")))
                  : earlier_failure(brief->session, replay->run, round);
    return true;
}

struct proposer replay_proposer(const struct replay *replay)
{
    return (struct proposer){replayed_round(replay->run, 1)->proposer, 1, propose_again,
                             .data = replay};
}
