/* `optim env`: what a machine offers for measuring on a card. It changes nothing. */
#include "orchestrator/commands/commands.h"
#include "orchestrator/connect.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/environments.h"

static bool look_at_all(struct survey *survey, GError **err)
{
    struct environment *environment = NULL;
    guint position = 0;

    progress_step(text_lookup("offers.looking"));
    do {
        if (!survey_get(survey, position++, &environment, err))
            return false;
    } while (environment);
    return true;
}

/* Having no card is a finding. It is a failure if the user counts on one, or if the first site has
 * a problem of its own. */
static bool needs_a_card(const struct survey *survey)
{
    const struct config *config = &survey->project->config;
    const struct npu_settings *npu = &config->npu;

    return g_str_equal(config->backend, "npu") || npu->container || npu->conda || npu->python ||
           npu->device >= 0 || survey_site(survey, NULL)->problem.in[0];
}

bool command_env(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Project) project = {0};
    g_auto(Survey) survey = {0};
    g_auto(Document) document = {0};
    struct environment *choice = NULL;
    enum language language;

    (void)status;
    if (!command_open_settings(&project, &language, options, err))
        return false;
    bool is_surveyed = survey_open(&survey, &project, language, (struct attempt_note){0}, err) &&
                       look_at_all(&survey, err) && card_first_choice(&survey, &choice, err);

    json_add_survey(json, &survey, is_surveyed ? choice : NULL);
    if (!is_surveyed)
        return false;
    if (!options->json) {
        report_survey(&document, &survey, choice);
        command_print(&document, language);
    }
    return choice || !needs_a_card(&survey) ||
           survey_fail(&survey, NULL, survey_problem(&survey), err);
}
