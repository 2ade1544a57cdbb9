/* Checks that need no call on the card: versions, tools and folders. */
#include "base/files.h"
#include "base/paths.h"
#include "card/install/far_build.h"
#include "card/self_test/checks.h"

#include <string.h>

/* Calls a function of card/scripts/self_test.bash, and gives what it printed. */
static char *ask_script(const struct self_test *test, const char *aim, const char *function,
                        const char *argument, GError **err)
{
    g_autofree char *script = NULL;

    if (!g_file_get_contents(paths_data("card/self_test.bash"), &script, NULL, err))
        return NULL;
    return far_step(test->probes, aim, script, (const char *const[]){function, argument, NULL},
                    err);
}

static const char *or_unknown(const char *version)
{
    return version ? version : "unknown";
}

bool check_versions(struct self_test *test, struct assumption *found, GError **err)
{
    const struct card_facts *facts = &test->card->facts;

    (void)err;
    return conclude(found, facts->cann_version && facts->torch_version && facts->torch_npu_version,
                    text_plain(internf(
                        "CANN %s, torch %s, torch_npu %s", or_unknown(facts->cann_version),
                        or_unknown(facts->torch_version), or_unknown(facts->torch_npu_version))));
}

bool check_soc(struct self_test *test, struct assumption *found, GError **err)
{
    const char *by_smi = test->card->smi_soc, *by_torch = test->card->facts.soc;

    (void)err;
    if (by_smi)
        return conclude(found, g_ascii_strcasecmp(by_smi, by_torch) == 0,
                        text_plain(internf("npu-smi: %s, torch: %s", by_smi, by_torch)));
    found->seen = SAY("selftest.no_smi", WITH("torch", "%s", by_torch));
    return true;
}

bool check_pip(struct self_test *test, struct assumption *found, GError **err)
{
    const char *wheel = path_join(test->probes->folder, "probe-1-py3-none-any.whl");
    const char *site = path_join(test->probes->folder, "site");
    g_autofree char *made = ask_script(test, "write a wheel", "make_wheel", wheel, err);

    return made && install_with_pip(test->probes, wheel, site, err) &&
           far_digest(test->probes, path_join(site, "probe.py"), err) &&
           conclude(found, true, text_plain("pip install --no-deps --no-index --target"));
}

/* The other tools are listed too, though a project may do without them. */
bool check_build_tools(struct self_test *test, struct assumption *found, GError **err)
{
    g_autofree char *printed = ask_script(test, "look for tools", "list_tools", NULL, err);

    if (!printed)
        return false;
    g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);
    const char *missing = lines[0] && lines[1] && *lines[1] ? lines[1] : "-";

    return conclude(found, !strstr(missing, "make") && !strstr(missing, "c++"),
                    SAY("selftest.tools", WITH("found", "%s", lines[0] ? lines[0] : ""),
                        WITH("missing", "%s", missing)));
}

bool check_build_cann(struct self_test *test, struct assumption *found, GError **err)
{
    const struct card *card = test->card;

    if (!card->place.cann_script)
        return fail(err, STATUS_ENVIRONMENT, "no set_env.sh was found; name CANN with --cann");
    g_autofree char *folder =
        ask_script(test, "load CANN", "build_cann", card->place.cann_script, err);

    if (!folder)
        return false;
    g_strchomp(folder);
    return conclude(found, true,
                    card->build_cann ? SAY("selftest.other_cann", WITH("folder", "%s", folder),
                                           WITH("other", "%s", card->build_cann))
                                     : text_plain(folder));
}

bool check_scratch(struct self_test *test, struct assumption *found, GError **err)
{
    struct card *card = test->card;
    const char *folder = link_folder(card->link, err);
    g_auto(ProcessResult) result = {0};

    self_test_release(test);
    g_clear_pointer(&card->link, link_close);
    if (!folder ||
        !route_run(card->route, &card->place, "[[ ! -e $1 ]]", (const char *const[]){folder, NULL},
                   card->config->timeout_s, &result, err))
        return false;
    return conclude(found, result.exit_code == 0,
                    result.exit_code == 0 ? text_lookup("selftest.removed")
                                          : SAY("selftest.left", WITH("folder", "%s", folder)));
}
