#include "card/survey/survey.h"

#include "base/redact.h"
#include "card/survey/conda.h"

#include <string.h>

static const struct npu_settings *settings_of(const struct survey *survey)
{
    return &survey->project->config.npu;
}

static struct site *last_site(const struct survey *survey)
{
    return survey->sites->pdata[survey->sites->len - 1];
}

static void free_site(void *site)
{
    site_clear(site);
    g_free(site);
}

static void free_environment(void *data)
{
    struct environment *environment = data;

    record_clear(&card_facts_type, &environment->facts);
    g_free(environment);
}

static bool add_site(struct survey *survey, const char *container, GError **err)
{
    struct site site = {.route = survey->route, .project = survey->project, .container = container};

    g_ptr_array_add(survey->sites, g_memdup2(&site, sizeof site));
    if (!site_survey(last_site(survey), err))
        return false;
    survey->stage = last_site(survey)->is_reached ? SURVEY_PYTHONS : SURVEY_NEXT_SITE;
    return true;
}

/* A bare name is left to the PATH of the place. */
static void add_environment(struct survey *survey, struct conda conda, const char *python)
{
    struct site *site = last_site(survey);
    const char *path = python && strchr(python, '/') ? site_path(site, python) : python;
    struct environment environment = {
        .site = site,
        .place = {.container = site->container, .conda = conda.prefix, .python = path},
        .facts = {.ssh = settings_of(survey)->ssh,
                  .container = site->container,
                  .conda = conda.name ? conda.name : conda.prefix,
                  .python = path,
                  .driver_version = site->driver_version},
    };

    redact_add_path(conda.prefix);
    redact_add_path(path);
    g_ptr_array_add(survey->environments, g_memdup2(&environment, sizeof environment));
}

/* The Python that runs references is only the first guess: it need not have torch_npu. */
static void add_pythons(struct survey *survey)
{
    const struct npu_settings *npu = settings_of(survey);
    const struct site *site = last_site(survey);
    const char *general = npu->ssh || site->container ? NULL : survey->project->config.python;
    const char *first = npu->python ? npu->python : general;

    if (npu->conda)
        return;
    if (first)
        add_environment(survey, (struct conda){0}, first);
    EACH (const char *, python, npu->python ? NULL : site->pythons)
        if (g_strcmp0(*python, first) != 0)
            add_environment(survey, (struct conda){0}, *python);
}

static void add_named_conda(struct survey *survey, const GArray *condas)
{
    const struct npu_settings *npu = settings_of(survey);
    struct site *site = last_site(survey);
    g_autoptr(GArray) names = NULL;

    EACH (const struct conda, conda, condas) {
        if (g_strcmp0(conda->name, npu->conda) == 0) {
            add_environment(survey, *conda, npu->python);
            return;
        }
        strings_add(&names, conda->name ? conda->name : conda->prefix);
    }
    site->problem = text_join(site->problem, text_plain("\n"),
                              SAY("site.no_conda", WITH("name", "%s", npu->conda),
                                  WITH_TEXT("known", names ? text_plain(strings_join(names, ", "))
                                                           : text_lookup("site.none"))));
}

static bool add_condas(struct survey *survey, GError **err)
{
    const struct npu_settings *npu = settings_of(survey);
    const struct site *site = last_site(survey);
    const struct place place = {.container = site->container};
    g_autoptr(GArray) condas = NULL;

    if (npu->conda && strchr(npu->conda, '/')) {
        const char *prefix = first_match(site_path(site, npu->conda), "^(.+?)/*$");

        add_environment(survey, (struct conda){.prefix = prefix}, npu->python);
        return true;
    }
    if (npu->python && !npu->conda)
        return true;
    if (!conda_list(survey->route, &place, &condas, err))
        return false;
    if (npu->conda)
        add_named_conda(survey, condas);
    EACH (const struct conda, conda, npu->conda ? NULL : condas)
        add_environment(survey, *conda, NULL);
    return true;
}

static bool list_containers(struct survey *survey, GError **err)
{
    const char *client = settings_of(survey)->container_client;
    g_auto(Gathered) gathered = {0};

    if (!gather(survey->route, &(struct place){0}, WORDS("containers", client), &gathered, err))
        return false;
    const char *listing = gathered.complaint ? NULL : gathered_body(&gathered, "containers", NULL);
    g_auto(GStrv) names = g_strsplit(listing ? listing : "", "\n", -1);

    survey->client_complaint = gathered.complaint;
    for (char **name = names; *name; name++)
        if (*g_strstrip(*name))
            strings_add_once(&survey->containers, *name);
    return true;
}

/* A name in the settings belongs to the first site. In a container it would mean something else. */
static bool add_next_site(struct survey *survey, GError **err)
{
    const struct npu_settings *npu = settings_of(survey);
    const struct site *first = survey->sites->pdata[0];
    guint visited = survey->sites->len - 1;

    survey->stage = SURVEY_DONE;
    if (npu->container || npu->conda || npu->python || (npu->cann && !first->cann.folder))
        return true;
    if (!visited && !list_containers(survey, err))
        return false;
    return visited == LENGTH(survey->containers) ||
           add_site(survey, *AT(survey->containers, const char *, visited), err);
}

static bool advance(struct survey *survey, GError **err)
{
    switch (survey->stage) {
    case SURVEY_PYTHONS:
        survey->stage = SURVEY_CONDAS;
        add_pythons(survey);
        return true;
    case SURVEY_CONDAS:
        survey->stage = SURVEY_NEXT_SITE;
        return add_condas(survey, err);
    default:
        return add_next_site(survey, err);
    }
}

bool survey_open(struct survey *survey, const struct project *project, enum language language,
                 struct attempt_note note, GError **err)
{
    g_autoptr(GError) error = NULL;

    *survey = (struct survey){.project = project,
                              .language = language,
                              .note = note,
                              .sites = g_ptr_array_new_with_free_func(free_site),
                              .environments = g_ptr_array_new_with_free_func(free_environment),
                              .stage = SURVEY_DONE};
    survey->route = route_open(settings_of(survey), &error);
    return (survey->route && add_site(survey, settings_of(survey)->container, &error)) ||
           survey_fail_with(survey, NULL, error, err);
}

void survey_clear(struct survey *survey)
{
    g_clear_pointer(&survey->environments, g_ptr_array_unref);
    g_clear_pointer(&survey->sites, g_ptr_array_unref);
    g_clear_pointer(&survey->containers, g_array_unref);
    g_clear_pointer(&survey->route, route_close);
}

bool survey_get(struct survey *survey, guint position, struct environment **environment,
                GError **err)
{
    g_autoptr(GError) error = NULL;

    while (position >= survey->environments->len && survey->stage != SURVEY_DONE)
        if (!advance(survey, &error))
            return survey_fail_with(survey, NULL, error, err);
    *environment =
        position < survey->environments->len ? survey->environments->pdata[position] : NULL;
    return !*environment || environment_look(*environment, &error) ||
           survey_fail_with(survey, NULL, error, err);
}

bool survey_try(const struct survey *survey, struct environment *environment, GError **err)
{
    g_autoptr(GError) error = NULL;

    return environment_try(environment, &error) ||
           survey_fail_with(survey, environment, error, err);
}
