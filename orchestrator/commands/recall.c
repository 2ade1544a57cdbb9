/* A run goes on, or is judged again, under its own conditions, but for those that flags now give.
 */
#include "base/files.h"
#include "orchestrator/commands/commands.h"

void command_recall_cases(struct session *session, const struct options *options,
                          const struct run *run)
{
    const char *file = run->conditions.cases_file;

    if (options->seed < 0)
        session->project.config.seed = run->conditions.seed;
    if (!options->cases && file && path_is_file(path_join(session->project.root, file)))
        session->op.cases_file = file;
}

static bool agrees(const char *flag, const char *recorded)
{
    return !flag || g_strcmp0(flag, recorded) == 0;
}

/* What was found in one place says nothing of another. */
static void recall_place(struct npu_settings *npu, const struct options *options,
                         const struct run *run)
{
    const struct card_facts *card = &run->backend.card;

    if (!card->soc || !agrees(options->ssh, card->ssh) ||
        !agrees(options->container, card->container))
        return;
    npu->ssh = card->ssh;
    npu->container = card->container;
    npu->conda = options->conda ? npu->conda : card->conda;
    npu->cann = options->cann ? npu->cann : card->cann_folder;
    if (options->device < 0 && run->conditions.names_device)
        npu->device = card->device;
}

void command_recall_conditions(struct session *session, const struct options *options,
                               const struct run *run)
{
    struct config *config = &session->project.config;

    if (!options->backend) {
        config->backend = run->backend.name;
        session->choice.ops = backend_choose(config, session->op.recipe.layout).ops;
        session->choice.why = "backend.resumed";
    }
    if (!options->soc && run->backend.chip_file)
        config->soc = path_join(session->project.root, run->backend.chip_file);
    /* A card says for itself which chip it is. */
    else if (!options->soc && !run->backend.card.soc && chip_find(run->backend.soc, NULL))
        config->soc = run->backend.soc;
    config->timing.graph |= run->conditions.timing.graph;
    recall_place(&config->npu, options, run);
    command_recall_cases(session, options, run);
}
