#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "card/demo/demo.h"
#include "card/self_test/checks.h"

#include <string.h>

static const struct step {
    const char *id;
    self_check *check;
    const char *needs; /* an earlier one that has to hold */
} steps[] = {
    {"versions", check_versions, NULL},
    {"soc", check_soc, NULL},
    {"round_trip", check_round_trip, NULL},
    {"sharing", check_sharing, NULL},
    {"poison", check_poison, "sharing"},
    {"profiler", check_profiler, "sharing"},
    {"columns", check_columns, "profiler"},
    {"attribution", check_attribution, "profiler"},
    {"eviction_untimed", check_eviction_untimed, "attribution"},
    {"eviction_works", check_eviction_works, "attribution"},
    {"host_time", check_host_time, "attribution"},
    {"graph", check_graph, "attribution"},
    {"timeout", check_timeout, "sharing"},
    {"pip", check_pip, NULL},
    {"build_tools", check_build_tools, NULL},
    {"build_cann", check_build_cann, NULL},
    {"scratch", check_scratch, NULL},
};

bool conclude(struct assumption *found, bool holds, struct text seen)
{
    found->status = holds ? CASE_PASS : CASE_FAIL;
    found->seen = seen;
    return true;
}

void self_test_release(struct self_test *test)
{
    g_clear_pointer(&test->cloning, caller_close);
    g_clear_pointer(&test->probing, caller_close);
    g_clear_pointer(&test->probes, installation_free);
    record_list_free(&case_time_type, &test->series);
}

static bool has_held(const GArray *assumptions, const char *id)
{
    EACH (const struct assumption, assumption, assumptions)
        if (strcmp(assumption->id, id) == 0)
            return assumption->status == CASE_PASS;
    return false;
}

/* Of a failure report only the cause, since the rest is the same for every check. */
static struct text cause_of(const struct card *card, const GError *error)
{
    const char *label = internf("\n%s:\n", text_lookup("stopped.cause").in[card->language]);
    const char *cause = strstr(error->message, label);

    return text_plain(cause ? cause + strlen(label) : error->message);
}

static struct assumption take_step(struct self_test *test, const struct step *step,
                                   const GArray *earlier)
{
    struct assumption found = {.id = step->id, .status = CASE_SKIP};
    g_autoptr(GError) error = NULL;

    if (step->needs && !has_held(earlier, step->needs))
        found.seen =
            SAY("selftest.needs",
                WITH_TEXT("claim", text_lookup(internf("selftest.claim.%s", step->needs))));
    else if (!step->check(test, &found, &error))
        conclude(&found, false, cause_of(test->card, error));
    return found;
}

bool self_test_run(struct card *card, void (*announce)(const char *id), GArray **assumptions,
                   GError **err)
{
    struct self_test test = {.card = card, .folder = folder_temporary(err)};
    g_auto(Demo) demo = {0};
    bool goes_on = test.folder &&
                   demo_read(&demo, paths_data("python/optim_card/probes.py"), "probes.py", err) &&
                   (test.probes = installation_new(card, err)) &&
                   demo_place(test.probes, &demo, err);

    for (size_t i = 0; goes_on && i < G_N_ELEMENTS(steps); i++) {
        announce(steps[i].id);
        struct assumption found = take_step(&test, &steps[i], *assumptions);

        APPEND(assumptions, &found);
        goes_on = interrupt_check(err);
    }
    self_test_release(&test);
    if (test.folder)
        path_remove(test.folder);
    return goes_on;
}
