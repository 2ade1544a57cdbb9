/* optim run */
#include "orchestrator/commands/commands.h"
#include "orchestrator/loop/loop.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/reports.h"
#include "rewrites/knobs/stated.h"

/* Returns whether the run that was interrupted is a confirmation, which recalls its own. */
static bool recall_interrupted(struct session *session, const struct options *options)
{
    g_auto(Run) last = {0};

    if (!journal_load(session, 0, &last, NULL) || last.is_try || last.state == STATE_DONE)
        return false;
    if (!last.confirms)
        command_recall_conditions(session, options, &last);
    return last.confirms && g_strcmp0(options->backend, sim_backend.name) != 0;
}

static bool check_knobs(const struct session *session, GError **err)
{
    if (!session->op.knobs)
        return true;
    g_autoptr(SourceModel) source = session_read_source(session, session->project.root, err);

    return source && stated_knobs_check(source, session->op.knobs, err);
}

bool command_conclude(const struct session *session, const struct options *options,
                      const struct run *run, cJSON *json, struct document *document, GError **err)
{
    json_add_run(json, run, session->language);
    bool applied = !options->apply || command_apply_run(session, run, json, document, err);

    if (!options->json)
        command_print(document, session->language);
    return applied;
}

bool command_run(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Loop) loop = {0};
    g_auto(Document) document = {0};

    if (!command_open(&session, options, err))
        return false;
    if (options->resume && recall_interrupted(&session, options))
        return confirm_run(&session, options, json, status, err);
    if (!check_knobs(&session, err) || !loop_open(&loop, &session, &search_proposer,
                                                  options->resume ? LOOP_RESUME : LOOP_NEW, err))
        return false;
    loop.run.until_gain |= options->until_gain;
    if (options->rounds >= 0)
        loop.run.round_limit = (int)options->rounds;
    if (!loop_run(&loop, err))
        return false;
    report_overview(&document, &loop.run);
    return command_conclude(&session, options, &loop.run, json, &document, err);
}
