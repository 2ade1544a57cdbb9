/* What a survey comes to: the facts of a card, or why there is none. */
#include "card/survey/survey.h"

const struct site *survey_site(const struct survey *survey, const struct environment *environment)
{
    if (environment)
        return environment->site;
    return survey->sites->len ? survey->sites->pdata[0] : NULL;
}

static int nearness(const struct environment *environment)
{
    return 8 * environment_is_promising(environment) +
           4 * (environment->acquaintance == ENVIRONMENT_TRIED) + 2 * environment->has_torch_npu +
           environment->has_torch;
}

const struct environment *survey_nearest(const struct survey *survey)
{
    const struct environment *nearest = NULL;

    for (guint i = 0; i < survey->environments->len; i++) {
        const struct environment *next = survey->environments->pdata[i];

        if (next->acquaintance != ENVIRONMENT_LISTED &&
            (!nearest || nearness(next) > nearness(nearest)))
            nearest = next;
    }
    return nearest;
}

struct text survey_problem(const struct survey *survey)
{
    const struct environment *nearest = survey_nearest(survey);
    const struct site *first = survey_site(survey, NULL);

    if (!first)
        return (struct text){0};
    if (!nearest)
        return first->problem.in[0] ? first->problem : text_lookup("site.no_python");
    if (nearest->site == first)
        return nearest->problem;
    return text_join(first->problem, text_plain("\n"), nearest->problem);
}

void survey_describe(const struct survey *survey, const struct environment *environment,
                     struct card *card)
{
    const struct npu_settings *npu = &survey->project->config.npu;
    const struct site *site = survey_site(survey, environment);

    card->config = &survey->project->config;
    card->language = survey->language;
    if (environment) {
        card->place = environment->place;
        card->smi_soc = environment->smi_soc;
        card->build_cann = environment_other_cann(environment);
        record_copy(&card_facts_type, &card->facts, &environment->facts);
    } else {
        card->facts = (struct card_facts){.ssh = npu->ssh,
                                          .container = npu->container,
                                          .conda = npu->conda,
                                          .cann_folder = site ? site->cann.folder : NULL,
                                          .cann_version = site ? site->cann.version : NULL,
                                          .driver_version = site ? site->driver_version : NULL};
    }
    if (site && site->searched && !card->facts.cann_version)
        card->cann_search = site_cann_search(site).in[survey->language];
}

bool survey_fail(const struct survey *survey, const struct environment *environment,
                 struct text cause, GError **err)
{
    const char *nothing = text_lookup("stopped.nothing_run").in[survey->language];
    struct attempt_note note = survey->note;
    struct card card = {0};

    if (!note.demo) {
        note = (struct attempt_note){nothing, nothing};
        cause = text_join(cause, text_plain("\n\n"), text_lookup("stopped.simulate"));
    }
    survey_describe(survey, environment ? environment : survey_nearest(survey), &card);
    card_fail(&card, note, cause.in[survey->language], err);
    record_clear(&card_facts_type, &card.facts);
    return false;
}

bool survey_fail_with(const struct survey *survey, const struct environment *environment,
                      const GError *error, GError **err)
{
    if (error_status(error) == STATUS_ENVIRONMENT)
        return survey_fail(survey, environment, text_plain(error->message), err);
    g_propagate_error(err, g_error_copy(error));
    return false;
}
