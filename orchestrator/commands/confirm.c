/* optim confirm: a new, measured run, whose rounds are those that a simulated one kept. */
#include "base/files.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/loop/loop.h"
#include "orchestrator/propose/replay.h"
#include "orchestrator/record/conditions.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/json.h"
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

/* Whoever takes the old run's result, by `apply` or by its branch, gets what has held. */
static bool supersede(struct loop *loop, struct run *original, bool all_hold, GError **err)
{
    original->confirmed_by = loop->run.number;
    return journal_save(loop->session, original, err) &&
           repository_set_branch(loop->repository, run_branch(original, "result"),
                                 run_result_commit(all_hold ? original : &loop->run), err);
}

static bool judge_again(struct session *session, struct run *original, cJSON *json,
                        struct document *document, enum status *status, GError **err)
{
    g_auto(Loop) loop = {0};
    struct replay replay = {original, NULL};
    struct proposer proposer = replay_proposer(&replay);

    if (!loop_open(&loop, session, &proposer, LOOP_NEW, err))
        return false;
    replay.repository = loop.repository;
    loop_confirm(&loop, original);
    if (!loop_run(&loop, err))
        return false;
    bool all_hold = run_kept_count(&loop.run) == run_kept_count(original);

    *status = all_hold ? STATUS_OK : STATUS_REJECTED;
    json_add_run(json, &loop.run, session->language);
    report_overview(document, &loop.run);
    return supersede(&loop, original, all_hold, err);
}

bool command_confirm(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Run) original = {0};
    g_auto(Document) document = {0};

    if (!command_open(&session, options, err) ||
        !load_original(&session, (int)MAX(options->run, 0), &original, err) ||
        !choose_judge(&session, options, err))
        return false;
    command_recall_cases(&session, options, &original);
    if (run_kept_count(&original) == 0) {
        json_add_run(json, &original, session.language);
        add_paragraph(&document, SAY("confirm.nothing", WITH("run", "%d", original.number)));
    } else if ((!options->cases && !restore_cases(&session, &original, err)) ||
               !judge_again(&session, &original, json, &document, status, err)) {
        return false;
    }
    if (!options->json)
        command_print(&document, session.language);
    return true;
}
