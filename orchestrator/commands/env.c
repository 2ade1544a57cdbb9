/* `optim env`: what a machine offers for measuring on a card. It changes nothing. */
#include "orchestrator/commands/commands.h"
#include "orchestrator/connect.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/environments.h"
#include "orchestrator/report/self_test.h"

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

static bool test_card(struct survey *survey, cJSON *json, struct document *document,
                      enum status *status, GError **err)
{
    struct card *card = card_connect_surveyed(survey, err);
    bool is_tested = card && report_self_test(card, json, document, status, err);

    card_close(card);
    return is_tested;
}

/* What was found is shown even if the command then fails. */
bool command_env(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Project) project = {0};
    g_auto(Survey) survey = {0};
    g_auto(Document) document = {0};
    struct environment *choice = NULL;
    enum language language;

    if (!command_open_settings(&project, &language, options, err))
        return false;
    if (options->self_test)
        project.config.backend = "npu";
    bool done = survey_open(&survey, &project, language, (struct attempt_note){0}, err) &&
                look_at_all(&survey, err) && card_first_choice(&survey, &choice, err);

    json_add_survey(json, &survey, done ? choice : NULL);
    if (!done)
        return false;
    report_survey(&document, &survey, choice);
    if (!choice && needs_a_card(&survey))
        done = survey_fail(&survey, NULL, survey_problem(&survey), err);
    else if (options->self_test)
        done = test_card(&survey, json, &document, status, err);
    if (!options->json)
        command_print(&document, language);
    return done;
}
