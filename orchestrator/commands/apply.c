/* optim apply */
#include "orchestrator/commands/commands.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/repository.h"

/* A confirmation replaces the result of the simulated run and of earlier confirmations. This is the
 * fullest of those that the working tree holds, or NULL. */
static const char *replaced_result(const struct session *session, struct repository *repository,
                                   const struct run *run)
{
    const char *commit = NULL;
    int most = 0;

    for (int number = run->confirms; number && number < run->number; number++) {
        g_auto(Run) earlier = {0};

        if (run->state == STATE_DONE && journal_load(session, number, &earlier, NULL) &&
            (number == run->confirms || earlier.confirms == run->confirms) &&
            run_kept_count(&earlier) > most &&
            repository_holds(repository, run->baseline_commit, run_result_commit(&earlier))) {
            most = run_kept_count(&earlier);
            commit = run_result_commit(&earlier);
        }
    }
    return commit;
}

struct application {
    GArray *written;
    const char *replaced; /* the commit whose change the tree held; or NULL */
    bool has_changed;     /* the project, since the run */
};

static bool write_result(const struct session *session, const struct run *run,
                         struct application *done, GError **err)
{
    struct repository *repository = repository_open(&session->project, err);

    if (!repository)
        return false;
    struct snapshot now = {0};

    done->replaced = replaced_result(session, repository, run);
    bool applied =
        repository_snapshot(repository, &session->op, &now, err) &&
        repository_apply(repository, done->replaced ? done->replaced : run->baseline_commit,
                         run_result_commit(run), &done->written, err);

    done->has_changed = now.tree != run->conditions.source_tree;
    repository_free(repository);
    return applied;
}

static const char *outcome_key(const struct run *run, const struct application *done)
{
    if (!done->written)
        return run_kept_count(run) > 0 ? "apply.already" : "apply.nothing";
    if (!done->replaced)
        return "apply.done";
    return run_kept_count(run) > 0 ? "apply.replaced" : "apply.withdrawn";
}

bool command_apply_run(const struct session *session, const struct run *run, cJSON *json,
                       struct document *document, GError **err)
{
    struct application done = {0};
    bool applied =
        (run_kept_count(run) == 0 && !run->confirms) || write_result(session, run, &done, err);
    g_autoptr(GArray) written = done.written;

    if (!applied)
        return false;
    json_add_strings(json, "applied", written);
    add_paragraph(document, SAY(outcome_key(run, &done), WITH("run", "%d", run->number),
                                WITH("speedup", "%s", say_ratio(run_speedup(run))),
                                WITH_TEXT("clock", say_clock(&run->backend))));
    if (written && done.has_changed && !done.replaced)
        add_paragraph(document, SAY("apply.changed", WITH("op", "%s", say_argument(run->op))));
    if (written)
        add_code(document, "", strings_join(written, "\n"));
    return true;
}

/* A confirmation that was interrupted has replaced nothing yet, but may have refuted a round. */
static bool check_unrefuted(const struct session *session, const struct run *run, GError **err)
{
    for (int number = journal_last(session); number > MAX(run->number, run->confirmed_by);
         number--) {
        g_auto(Run) later = {0};

        if (!journal_load(session, number, &later, NULL) || later.confirms != run->number)
            continue;
        EACH (const struct round, round, later.rounds)
            if (round->decision == DECISION_REVERTED)
                return fail(err, STATUS_REJECTED,
                            "nothing was applied: round %d of run %d did not hold in run %d, which "
                            "is not finished. Go on with `optim confirm %s --run %d`",
                            round->proposal.replays, run->number, number, say_argument(run->op),
                            run->number);
    }
    return true;
}

bool command_apply(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Run) run = {0};
    g_auto(Document) document = {0};

    (void)status;
    if (!command_open(&session, options, err) ||
        !journal_load(&session, (int)MAX(options->run, 0), &run, err) ||
        !check_unrefuted(&session, &run, err))
        return false;
    int confirmation = run.confirmed_by;

    if (confirmation) {
        add_paragraph(&document, SAY("apply.confirmed", WITH("run", "%d", run.number)));
        run_clear(&run);
        if (!journal_load(&session, confirmation, &run, err))
            return false;
    }
    json_add_string(json, "op", run.op);
    cJSON_AddNumberToObject(json, "run", run.number);
    if (!command_apply_run(&session, &run, json, &document, err))
        return false;
    if (!options->json)
        command_print(&document, session.language);
    return true;
}
