/* A demo's first run at the card, in a process of its own: optim_card.demo_trial. */
#include "base/files.h"
#include "base/printout.h"
#include "card/demo/demo.h"

/* Importing torch and starting a device take long on a busy machine. */
#define START_TIMEOUT_S 300

struct trial {
    struct installation *installation;
    struct demo *demo;
    struct far_process *process;
};

static bool fail_with_report(const struct trial *trial, const char *cause, GError **err)
{
    return card_fail(trial->installation->card, demo_note(trial->demo), cause, err);
}

/* Overwrites `told`, which the caller clears, with as much of a demo as the reply holds. */
static bool ask(const struct trial *trial, const char *action, double timeout_s, struct demo *told,
                GError **err)
{
    g_autoptr(cJSON) request = cJSON_CreateObject();
    g_autoptr(cJSON) reply = NULL;
    g_auto(ProcessResult) result = {0};

    cJSON_AddStringToObject(request, "action", action);
    cJSON_AddNumberToObject(request, "device", trial->installation->card->facts.device);
    cJSON_AddItemToObject(request, "demo", record_to_json(&demo_type, trial->demo));
    cJSON_AddItemToObject(request, "loading", cJSON_Duplicate(trial->installation->loading, true));
    if (!far_ask(trial->process, request, timeout_s, &reply, &result, err))
        return false;
    if (!reply)
        return fail_with_report(
            trial,
            result.timed_out
                ? internf("no answer came within %g s (--timeout sets that for a call)", timeout_s)
                : printout_after(result.signal
                                     ? internf("Python ended by signal %d", result.signal)
                                     : internf("Python ended with status %d", result.exit_code),
                                 result.errors->str),
            err);
    const char *unfit = cJSON_GetStringValue(cJSON_GetObjectItem(reply, "unfit"));
    const char *error = cJSON_GetStringValue(cJSON_GetObjectItem(reply, "error"));

    if (unfit)
        return fail_at(err, STATUS_BAD_INPUT, trial->demo->file,
                       (int)cJSON_GetNumberValue(cJSON_GetObjectItem(reply, "line")), "%s", unfit);
    return error ? fail_with_report(trial, error, err)
                 : record_from_json(&demo_type, told, reply, err);
}

static void swap_cases(struct demo *demo, struct demo *told)
{
    GArray *cases = demo->cases;

    demo->cases = told->cases;
    told->cases = cases;
}

static bool complete(const struct trial *trial, GError **err)
{
    g_auto(Demo) told = {0};

    if (!ask(trial, "complete", trial->installation->card->config->timeout_s, &told, err))
        return false;
    trial->demo->callee = told.callee;
    swap_cases(trial->demo, &told);
    demo_write(trial->demo);
    return true;
}

/* The caller's failure reports take the code and the shapes from here. */
static void describe(struct installation *installation, const struct demo *demo)
{
    cJSON *loading = cJSON_CreateObject();

    cJSON_AddStringToObject(loading, "kind", "demo");
    cJSON_AddStringToObject(loading, "file", path_join(installation->tree, "demo.py"));
    cJSON_AddStringToObject(loading, "seed",
                            internf("%" G_GINT64_FORMAT, installation->card->config->seed));
    cJSON_AddStringToObject(loading, "code", demo->code);
    cJSON_AddStringToObject(loading, "shapes", demo_note(demo).shapes);
    cJSON_Delete(installation->loading);
    installation->loading = loading;
}

bool demo_place(struct installation *installation, const struct demo *demo, GError **err)
{
    const char *folder = folder_temporary(err);
    const char *path = folder ? path_join(folder, "demo.py") : NULL;
    bool sent =
        path && file_write_text(path, demo->code, err) &&
        link_put(installation->card->link, path, path_join(installation->tree, "demo.py"), err);

    if (folder)
        path_remove(folder);
    describe(installation, demo);
    return sent;
}

static bool rehearse(const struct trial *trial, GError **err)
{
    g_auto(Demo) told = {0};

    if (!ask(trial, "rehearse", trial->installation->card->config->timeout_s, &told, err))
        return false;
    trial->demo->form = told.form;
    swap_cases(trial->demo, &told);
    describe(trial->installation, trial->demo);
    const char *failure = NULL;

    EACH (const struct demo_case, each, trial->demo->cases) {
        if (!each->failure)
            return true;
        failure = failure ? failure : each->failure;
    }
    return fail_with_report(trial, failure ? failure : "the demo has no case", err);
}

struct installation *demo_install(struct card *card, struct demo *demo, GError **err)
{
    g_autoptr(Installation) installation = installation_new(card, err);
    struct trial trial = {installation, demo, NULL};
    g_auto(Demo) greeting = {0};

    if (!installation)
        return NULL;
    const struct far_command command = {.script = "exec \"$OPTIM_PYTHON\" -m optim_card.demo_trial",
                                        .folder = installation->folder};

    trial.process = far_start(card->link, &command, err);
    bool works = trial.process && ask(&trial, "start", START_TIMEOUT_S, &greeting, err) &&
                 (!demo->callee || complete(&trial, err)) && demo_place(installation, demo, err) &&
                 rehearse(&trial, err);

    far_stop(trial.process);
    return works ? g_steal_pointer(&installation) : NULL;
}

GArray *demo_calls(int64_t first, int64_t count)
{
    GArray *calls = NULL;

    for (int64_t position = first; position < first + count; position++) {
        struct call *call = APPEND(&calls, &(struct call){0});
        struct value argument = {.name = intern("case"), .kind = VALUE_INT};

        APPEND(&argument.integers, &position);
        APPEND(&call->arguments, &argument);
    }
    return calls;
}

int64_t demo_l2_bytes(const struct card *card)
{
    const struct chip *chip = chip_find(card->facts.soc, NULL);

    chip = chip ? chip : chip_find(CHIP_DEFAULT, NULL);
    return chip ? chip->l2_bytes : 0;
}
