#include "orchestrator/commands/commands.h"

#include "base/files.h"
#include "base/redact.h"
#include "orchestrator/progress.h"

#include <stdlib.h>

const char *command_path(const struct options *options, const char *path)
{
    g_autofree char *here = g_get_current_dir();

    return path_join(path_join(here, options->folder ? options->folder : "."), path);
}

enum language command_language(const struct options *options, const char *configured)
{
    const char *const choices[] = {options->lang, configured, g_getenv("LC_ALL"),
                                   g_getenv("LC_MESSAGES"), g_getenv("LANG")};

    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] && *choices[i])
            return g_str_has_prefix(choices[i], "zh") ? LANGUAGE_ZH : LANGUAGE_EN;
    return LANGUAGE_EN;
}

void command_print(const struct document *document, enum language language)
{
    progress_stop();
    document_print(document, language, stdout);
}

static void replace_list(GArray **list, GArray *given)
{
    if (given) {
        g_clear_pointer(list, g_array_unref);
        *list = g_array_ref(given);
    }
}

static void lay_place(struct npu_settings *npu, const struct options *options)
{
    npu->is_configured |= options->ssh || options->container || options->conda || options->cann ||
                          options->device >= 0;
    npu->ssh = options->ssh ? options->ssh : npu->ssh;
    npu->container = options->container ? options->container : npu->container;
    npu->conda = options->conda ? options->conda : npu->conda;
    npu->cann = options->cann ? options->cann : npu->cann;
    npu->device = options->device >= 0 ? (int)options->device : npu->device;
    if (options->cann && !npu->ssh && !npu->container)
        npu->cann = command_path(options, options->cann);
}

static void lay_flags(struct config *config, const struct options *options)
{
    lay_place(&config->npu, options);
    config->timing.graph |= options->graph;
    config->yes = options->yes;
    config->backend = options->backend ? options->backend : config->backend;
    config->soc = options->soc ? options->soc : config->soc;
    if (options->soc && chip_names_file(options->soc))
        config->soc = command_path(options, options->soc);
    config->seed = options->seed >= 0 ? options->seed : config->seed;
    config->jobs = options->jobs >= 0 ? (int)options->jobs : config->jobs;
    config->rounds = options->rounds >= 0 ? (int)options->rounds : config->rounds;
    config->budget = options->budget >= 0 ? (int)options->budget : config->budget;
    config->timeout_s = options->timeout_s > 0 ? options->timeout_s : config->timeout_s;
    replace_list(&config->only, options->only);
    replace_list(&config->skip, options->skip);
    if (config->jobs == 0)
        config->jobs = (int)g_get_num_processors();
}

static bool check_settings(const struct session *session, GError **err)
{
    const struct config *config = &session->project.config;

    for (int list = 0; list < 2; list++)
        EACH (const char *, id, list ? config->skip : config->only)
            if (!rule_base_check_id(session->rules, *id, err))
                return false;
    return !config->soc || chip_find(config->soc, err);
}

static bool choose_cases(struct session *session, const char *given, GError **err)
{
    g_autofree char *path = realpath(given, NULL);

    if (!path)
        return fail(err, STATUS_BAD_INPUT, "there is no cases file %s", given);
    const char *inside = path_below(session->project.root, path);

    session->op.cases_file = inside ? inside : intern(path);
    return true;
}

bool command_check_start(const struct options *options, GError **err)
{
    return path_is_folder(command_path(options, ".")) ||
           fail(err, STATUS_BAD_INPUT, "-C names %s, which is not a folder", options->folder);
}

/* Returns the language. */
static enum language take_flags(struct config *config, const struct options *options)
{
    enum verbosity verbosity = options->verbose ? VERBOSITY_VERBOSE : VERBOSITY_NORMAL;
    enum language language = command_language(options, config->lang);

    lay_flags(config, options);
    redact_add_destination(config->npu.ssh);
    progress_start(options->quiet ? VERBOSITY_QUIET : verbosity, language);
    return language;
}

bool command_open_settings(struct project *project, enum language *language,
                           const struct options *options, GError **err)
{
    g_autofree char *start = realpath(command_path(options, "."), NULL);

    if (!command_check_start(options, err))
        return false;
    const char *folder = intern(start);

    while (!path_is_file(path_join(folder, CONFIG_FILE)) && path_parent(folder) != folder)
        folder = path_parent(folder);
    project->root = path_is_file(path_join(folder, CONFIG_FILE)) ? folder : NULL;
    redact_add_project(project->root);
    if (!config_load(&project->config, folder, err))
        return false;
    *language = take_flags(&project->config, options);
    return true;
}

bool command_open(struct session *session, const struct options *options, GError **err)
{
    if (!options->operand)
        return fail(err, STATUS_BAD_INPUT, "`optim %s` needs <op>, as in `%s`",
                    options->command->name, options->command->example);
    return command_check_start(options, err) &&
           project_open(&session->project, &session->op, command_path(options, "."),
                        options->operand, err) &&
           command_prepare(session, options, err);
}

bool command_prepare(struct session *session, const struct options *options, GError **err)
{
    session->language = take_flags(&session->project.config, options);
    redact_add_project(session->project.root);
    session->choice = backend_choose(&session->project.config, session->op.recipe.layout);
    session->command_line = options->command_line;
    session->rules = rule_base_load_for(session->project.root, session->project.config.rules, err);
    return session->rules && check_settings(session, err) &&
           (!options->cases || choose_cases(session, command_path(options, options->cases), err));
}

bool command_measure(struct session *session, struct baseline *baseline, bool saves_cases,
                     GError **err)
{
    return baseline_open(baseline, session, err) &&
           baseline_establish(baseline, session, session->project.root, saves_cases, err);
}
