#include "card/install/far_build.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/printout.h"
#include "card/install/build_log.h"

#include <string.h>

#define BUILD_SCRIPT "build.sh"

/* The plan as it is run: from the project root, and under the settings. */
static bool settle(const struct installation *installation, struct build_plan *plan, GError **err)
{
    const struct npu_settings *settings = &installation->card->config->npu;
    const char *folder = plan->folder ? plan->folder : ".";
    const char *script = path_join(folder, BUILD_SCRIPT);
    g_autofree char *quoted = g_shell_quote(folder);

    if (!settings->build && !strings_contain(installation->files, script))
        return fail(err, STATUS_ENVIRONMENT,
                    "the project has no %s, so optim cannot build it for the card. Give the "
                    "command as `npu: build:` in " CONFIG_FILE ", or use --backend sim",
                    script);
    if (settings->wheel && (*settings->wheel == '/' || strstr(settings->wheel, "../")))
        return fail(err, STATUS_BAD_INPUT,
                    "`npu: wheel:` in " CONFIG_FILE " is %s, but the build runs in a private copy. "
                    "Give a path from the project root, such as output/*.whl",
                    settings->wheel);
    if (strcmp(folder, ".") != 0)
        plan->command = internf("cd %s && { %s; }", quoted, plan->command);
    plan->command = settings->build ? settings->build : plan->command;
    plan->products = settings->wheel ? settings->wheel : path_join(folder, plan->products);
    return true;
}

static bool run_build(const struct installation *installation, struct build_plan plan,
                      struct process_result *result, GError **err)
{
    const struct card *card = installation->card;
    const char *tools = path_join(installation->folder, "tools");
    const char *cann_script = card->place.cann_script ? card->place.cann_script : "";
    const char *const arguments[] = {tools, plan.command, plan.products, cann_script, NULL};
    /* A build that runs a msopgen installer would otherwise install into CANN itself. */
    const char *const environment[] = {
        internf("OPTIM_SOC=%s", card->facts.soc), internf("SOC_VERSION=%s", card->facts.soc),
        internf("ASCEND_CUSTOM_OPP_PATH=%s/stray", installation->folder), NULL};
    g_autofree char *script = NULL;

    return g_file_get_contents(paths_data("card/build.bash"), &script, NULL, err) &&
           link_put(card->link, paths_data("card/build_shim.bash"),
                    path_join(tools, "build_shim.bash"), err) &&
           link_run(card->link,
                    &(struct far_command){script, arguments, installation->tree, environment,
                                          card->config->npu.build_timeout_s},
                    result, err);
}

static bool check_build(const struct installation *installation, struct build_plan plan,
                        const struct process_result *result, GError **err)
{
    const struct build_log log = {result->errors->str, installation->tree, installation->files};

    if (result->timed_out)
        return fail(err, STATUS_ENVIRONMENT,
                    "the build `%s` did not finish within %g s and was stopped. If it needs "
                    "longer, raise `npu: build_timeout:` in " CONFIG_FILE ". Its last lines:\n%s",
                    plan.command, installation->card->config->npu.build_timeout_s,
                    printout_tail(log.text, PRINTOUT_LINES));
    if (result->signal)
        return fail(err, STATUS_ENVIRONMENT,
                    "the build `%s` was ended by signal %d; is memory short?", plan.command,
                    result->signal);
    if (result->exit_code != 0)
        return build_log_fail(
            &log, internf("the build `%s` exited with %d", plan.command, result->exit_code), err);
    if (result->out->len == 0 || build_log_blames_source(&log))
        return build_log_fail(&log,
                              internf("the build `%s` exited with 0, but wrote no new %s (if its "
                                      "result is elsewhere, set `npu: wheel:` in " CONFIG_FILE ")",
                                      plan.command, plan.products),
                              err);
    return true;
}

GArray *far_build(const struct installation *installation, struct build_plan plan, GError **err)
{
    g_auto(ProcessResult) result = {0};
    GArray *products = NULL;

    if (!settle(installation, &plan, err) || !run_build(installation, plan, &result, err) ||
        !check_build(installation, plan, &result, err))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(result.out->str), "\n", -1);

    for (char **line = lines; *line; line++)
        strings_add(&products, path_join(installation->tree, *line));
    strings_sort(products);
    return products;
}

char *far_step(const struct installation *installation, const char *aim, const char *script,
               const char *const *arguments, GError **err)
{
    const struct far_command command = {.script = script,
                                        .arguments = arguments,
                                        .folder = installation->folder,
                                        .timeout_s =
                                            installation->card->config->npu.build_timeout_s};
    g_auto(ProcessResult) result = {0};

    if (!link_run(installation->card->link, &command, &result, err))
        return NULL;
    if (result.exit_code == 0)
        return g_strdup(result.out->str);
    g_autofree char *said = g_strconcat(result.out->str, "\n", result.errors->str, NULL);

    (void)fail(err, STATUS_ENVIRONMENT, "cannot %s: %s", aim,
               result.timed_out ? internf("it did not finish within %g s", command.timeout_s)
                                : printout_tail(said, PRINTOUT_LINES));
    return NULL;
}

const char *far_digest(const struct installation *installation, const char *far_path, GError **err)
{
    static const char script[] = "\"$OPTIM_PYTHON\" -c 'import hashlib, sys; print(hashlib.sha256("
                                 "open(sys.argv[1], \"rb\").read()).hexdigest())' \"$1\"";
    g_autofree char *digest = far_step(installation, internf("read %s", far_path), script,
                                       (const char *const[]){far_path, NULL}, err);

    return digest ? intern(g_strstrip(digest)) : NULL;
}
