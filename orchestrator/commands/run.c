/* optim run */
#include "orchestrator/commands/commands.h"
#include "orchestrator/loop/loop.h"
#include "orchestrator/record/journal.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/reports.h"

static void recall_place(struct npu_settings *npu, const struct card_facts *card)
{
    if (npu->ssh || npu->container || npu->conda)
        return;
    npu->ssh = card->ssh;
    npu->container = card->container;
    npu->conda = card->conda;
    npu->cann = npu->cann ? npu->cann : card->cann_folder;
}

/* An interrupted run goes on under its own conditions, but for those that flags now give. */
static void recall_conditions(struct session *session, const struct options *options)
{
    struct config *config = &session->project.config;
    g_auto(Run) last = {0};

    if (!journal_load(session, 0, &last, NULL) || last.is_try || last.confirms ||
        last.state == STATE_DONE)
        return;
    if (!options->backend) {
        config->backend = last.backend.name;
        session->choice.ops = backend_choose(config, session->op.recipe.layout).ops;
        session->choice.why = "backend.resumed";
    }
    if (!options->soc && chip_find(last.backend.soc, NULL))
        config->soc = last.backend.soc;
    config->timing.graph |= last.conditions.timing.graph;
    recall_place(&config->npu, &last.backend.card);
    command_recall_cases(session, options, &last);
}

bool command_run(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Loop) loop = {0};
    g_auto(Document) document = {0};

    (void)status;
    if (!command_open(&session, options, err))
        return false;
    if (options->resume)
        recall_conditions(&session, options);
    if (!loop_open(&loop, &session, &search_proposer, options->resume ? LOOP_RESUME : LOOP_NEW,
                   err))
        return false;
    loop.run.until_gain |= options->until_gain;
    if (options->rounds >= 0)
        loop.run.round_limit = (int)options->rounds;
    if (!loop_run(&loop, err))
        return false;
    json_add_run(json, &loop.run, session.language);
    report_overview(&document, &loop.run);
    bool applied = !options->apply || command_apply_run(&session, &loop.run, json, &document, err);

    if (!options->json)
        command_print(&document, session.language);
    return applied;
}
