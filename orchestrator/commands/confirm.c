/* optim confirm: a new, measured run, whose rounds are those that a simulated one kept or
 * left for a card. */
#include "base/files.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/loop/loop.h"
#include "orchestrator/propose/replay.h"
#include "orchestrator/record/conditions.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"

/* Asked to confirm a confirmation, it takes the run behind that. */
static bool load_original(const struct session *session, int number, struct run *run, GError **err)
{
    if (!journal_load(session, number, run, err))
        return false;
    number = run->confirms;
    if (number) {
        run_clear(run);
        return journal_load(session, number, run, err);
    }
    return run->backend.simulated ||
           fail(err, STATUS_BAD_INPUT,
                "run %d is measured already. Name a simulated one with --run N", run->number);
}

static bool choose_judge(struct session *session, const struct options *options, GError **err)
{
    const struct config *config = &session->project.config;
    struct config unset = *config;

    if (g_strcmp0(options->backend, sim_backend.name) == 0)
        return fail(err, STATUS_BAD_INPUT,
                    "`optim confirm` measures, so it takes --backend npu or --backend command");
    unset.backend = "auto";
    if (session_is_simulated(session))
        session->choice = backend_choose(&unset, session->op.recipe.layout);
    if (session_is_simulated(session) && config->command.measure)
        session->choice = (struct backend_choice){&command_backend, "backend.command"};
    return !session_is_simulated(session) ||
           fail(err, STATUS_ENVIRONMENT,
                "there is no card here to confirm on. Name a machine that has one with --ssh HOST, "
                "or give `command:` in optim.yaml. `optim env` shows what a machine offers");
}

/* The run's cases are frozen, so if their file has changed they come from its record. */
static bool restore_cases(struct session *session, const struct run *run, GError **err)
{
    g_autoptr(GBytes) present =
        file_read(path_join(session->project.root, session->op.cases_file), NULL);
    g_autoptr(GString) lines = g_string_new("");
    const char *path = journal_file(session, run->number, "frozen_cases.jsonl");

    if (conditions_digest(present) == run->conditions.cases_digest)
        return true;
    EACH (const struct run_case, each, run->cases)
        g_string_append_printf(lines, "%s\n", each->json);
    session->op.cases_file = path_below(session->project.root, path);
    return file_write_text(path, lines->str, err);
}

/* Chooses the judge and the cases: those of an interrupted confirmation of the run, if that is the
 * last. */
static bool set_conditions(struct session *session, const struct options *options,
                           const struct run *original, GError **err)
{
    g_auto(Run) last = {0};

    if (journal_load(session, 0, &last, NULL) && last.confirms == original->number &&
        last.state != STATE_DONE) {
        command_recall_conditions(session, options, &last);
        original = last.cases ? &last : original;
    }
    command_recall_cases(session, options, original);
    return choose_judge(session, options, err) &&
           (options->cases || restore_cases(session, original, err));
}

/* The rounds that `original` kept come first. One that it only offered promised nothing. */
static bool all_hold(const struct run *run, const struct run *original)
{
    int held = 0;

    EACH (const struct round, round, run->rounds)
        held += round->decision == DECISION_KEPT && round->number <= run_kept_count(original);
    return held == run_kept_count(original);
}

/* Whoever takes the old run's result, by `apply` or by its branch, gets what has held. Whoever has
 * taken it already is told. */
static bool supersede(struct loop *loop, struct run *original, struct document *document,
                      GError **err)
{
    const struct run *run = &loop->run;
    const char *branch = run_branch(original, "result");
    bool is_same = all_hold(run, original) && run_kept_count(run) == run_kept_count(original);
    g_autoptr(GError) error = NULL;

    original->confirmed_by = run->number;
    if (!journal_save(loop->session, original, err))
        return false;
    if (!repository_set_branch(loop->repository, branch,
                               run_result_commit(is_same ? original : run), &error))
        add_paragraph(document, SAY("confirm.branch_stays", WITH("branch", "%s", branch),
                                    WITH("why", "%s", error->message)));
    if (!all_hold(run, original) &&
        repository_holds(loop->repository, original->baseline_commit, run_result_commit(original)))
        add_paragraph(document, SAY("confirm.still_applied", WITH("run", "%d", original->number),
                                    WITH("op", "%s", say_argument(run->op))));
    return true;
}

static bool judge_again(struct session *session, const struct options *options,
                        struct run *original, cJSON *json, enum status *status, GError **err)
{
    g_auto(Loop) loop = {0};
    g_auto(Document) document = {0};
    struct replay replay = {original, NULL};
    struct proposer proposer = replay_proposer(&replay);

    if (!loop_open(&loop, session, &proposer, LOOP_NEW, err))
        return false;
    replay.repository = loop.repository;
    loop_confirm(&loop, original);
    if (!loop_run(&loop, err))
        return false;
    *status = all_hold(&loop.run, original) ? STATUS_OK : STATUS_REJECTED;
    report_overview(&document, &loop.run);
    return supersede(&loop, original, &document, err) &&
           command_conclude(session, options, &loop.run, json, &document, err);
}

bool confirm_run(struct session *session, const struct options *options, cJSON *json,
                 enum status *status, GError **err)
{
    g_auto(Run) original = {0};
    g_auto(Document) document = {0};

    if (!load_original(session, (int)MAX(options->run, 0), &original, err) ||
        !set_conditions(session, options, &original, err))
        return false;
    if (replay_count(&original) > 0)
        return judge_again(session, options, &original, json, status, err);
    add_paragraph(&document, SAY("confirm.nothing", WITH("run", "%d", original.number)));
    return command_conclude(session, options, &original, json, &document, err);
}

bool command_confirm(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};

    return command_open(&session, options, err) &&
           confirm_run(&session, options, json, status, err);
}
