/* optim profile [<op>] --from PATH */
#include "base/files.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/report/profile_files.h"

#include <stdlib.h>

/* With links resolved, as the project's root is, if it exists. */
static const char *resolved(const struct options *options, const char *given)
{
    const char *path = command_path(options, given);
    g_autofree char *real = realpath(path, NULL);

    return real ? intern(real) : path;
}

bool command_read_profile(struct card_profile *profile, const struct options *options,
                          const char *focus, const char *root, GError **err)
{
    g_autoptr(GError) error = NULL;

    if (!*options->from)
        return fail(err, STATUS_BAD_INPUT, "--from needs a profiler's file or folder");
    if (card_profile_read(profile, resolved(options, options->from), focus, &error))
        return true;
    error_set(err, error_status(error), profile_report_place(root, error_location(error)), "%s",
              error->message);
    return false;
}

static void print_report(const struct profile_report *report, enum language language)
{
    g_auto(Document) document = {0};

    report_profile_files(&document, report);
    command_print(&document, language);
}

bool command_profile_from(const struct options *options, cJSON *json, enum status *status,
                          GError **err)
{
    g_auto(Project) project = {0};
    g_auto(CardProfile) profile = {0};
    enum language language = LANGUAGE_EN;
    const struct chip *chip = NULL;

    (void)status;
    if (!command_open_settings(&project, &language, options, err) ||
        (project.config.soc && !(chip = chip_find(project.config.soc, err))))
        return false;
    const char *root = project.root ? project.root : resolved(options, ".");
    g_autofree char *name = options->operand ? g_path_get_basename(options->operand) : NULL;
    struct rule_base *rules = command_read_profile(&profile, options, intern(name), root, err)
                                  ? rule_base_load(err)
                                  : NULL;

    if (!rules)
        return false;
    g_autoptr(GArray) clues = bottleneck_clues(&profile, chip ? chip->vector_cores : 0);
    struct profile_report report = {&profile, clues, rules, options->from, root};

    if (options->json)
        json_add_profile_files(json, &report, language);
    else
        print_report(&report, language);
    rule_base_free(rules);
    return true;
}
