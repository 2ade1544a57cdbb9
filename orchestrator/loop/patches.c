/* A change that the simulator cannot judge spends no round. It is checked, and left as a patch. */
#include "base/files.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/progress.h"
#include "orchestrator/record/journal.h"
#include "workspace/tree.h"

/* Gives `round` a commit, which no branch holds, and its diff. */
static bool commit_suggestion(struct loop *loop, const struct suggestion *suggestion,
                              struct round *round, GError **err)
{
    const char *result = run_result_commit(&loop->run);
    g_autofree char *patch = NULL;

    if (!loop_checkout(loop, result, err))
        return false;
    loop->tree_commit = NULL;
    if (!tree_write(loop->tree, suggestion->changes, err))
        return false;
    round->commit = repository_commit(loop->repository, result, loop->tree,
                                      suggestion->plan.title.in[LANGUAGE_EN], err);
    if (!round->commit ||
        !repository_diff(loop->repository, result, round->commit, &round->files, &patch, err))
        return false;
    round->patch = intern(patch);
    return true;
}

static const char *patch_path(const struct loop *loop, const struct suggestion *suggestion)
{
    g_autofree char *name = g_strdup(suggestion->idea);

    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    return journal_file(loop->session, loop->run.number,
                        internf("%u-%.60s.patch", LENGTH(loop->run.patches) + 1, name));
}

static bool offer(struct loop *loop, const struct suggestion *suggestion, GError **err)
{
    struct round round = {.number = (int)LENGTH(loop->run.rounds) + 1};
    const char *path = patch_path(loop, suggestion);
    bool passed = true;

    progress_step(SAY("progress.check_patch", WITH_TEXT("title", suggestion->plan.title)));
    bool done = commit_suggestion(loop, suggestion, &round, err) &&
                round_check(loop, &round, &passed, err) &&
                (!passed || file_write_text(path, round.patch, err));
    struct offered_patch patch = {
        .rule = suggestion->rule,
        .plan = suggestion->plan,
        .file = passed ? path_below(loop->session->project.root, path) : NULL,
        .cases_passed = precision_count(&round.precision).run,
        .detail = round.detail,
        .at = round.at,
    };

    if (done)
        APPEND(&loop->run.patches, &patch);
    record_clear(&round_type, &round);
    return done;
}

bool offer_patches(struct loop *loop, GError **err)
{
    struct run *run = &loop->run;

    record_list_free(&offered_patch_type, &run->patches);
    if (!loop->proposer->suggest || run->round_limit == 0)
        return true;
    g_autoptr(SourceModel) source = loop_read_source(loop, run_result_commit(run), err);

    if (!source)
        return false;
    struct subject subject = session_subject(loop->session, source, run_result_evidence(run));
    g_autoptr(GArray) suggestions = loop->proposer->suggest(&(struct brief){
        .session = loop->session, .tree = loop->tree, .subject = &subject, .review = &run->review});
    bool done = true;

    EACH (struct suggestion, suggestion, suggestions) {
        done = done && offer(loop, suggestion, err);
        file_changes_free(&suggestion->changes);
    }
    return done;
}
