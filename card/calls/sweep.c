#include "card/calls/sweep.h"

#include "base/files.h"
#include "card/calls/attribution.h"

#include <string.h>

enum { WINDOW_TRIES = 3 };

/* What is known of a case, by the digest of its inputs and regime. */
struct case_history {
    const char *key;
    int launches;
    const char *failure;
};

/* A case that is in the present window. */
struct entry {
    size_t index;
    GArray *host_us; /* double */
};

struct sweep {
    struct timed_side *side;
    struct interpreter *interpreter;
    struct uploads *uploads;
    const struct sweep_request *request;
    guint *places; /* of each case, in the history */
    GArray *entries;
    bool is_broken;    /* a case's failure has cost the process, and the window with it */
    const char *doubt; /* why the window's times are not to be trusted */
};

void timed_side_clear(struct timed_side *side)
{
    interpreter_stop(&side->interpreter);
    g_clear_pointer(&side->history, g_array_unref);
}

static struct case_history *history_of(const struct sweep *sweep, size_t index)
{
    return AT(sweep->side->history, struct case_history, sweep->places[index]);
}

static guint find_history(struct timed_side *side, const cJSON *call, bool graph)
{
    g_autofree char *text = cJSON_PrintUnformatted(call);
    struct case_history fresh = {internf("%s %d", digest_bytes(text, strlen(text)), graph), 0,
                                 NULL};

    for (guint i = 0; i < LENGTH(side->history); i++)
        if (AT(side->history, struct case_history, i)->key == fresh.key)
            return i;
    APPEND(&side->history, &fresh);
    return side->history->len - 1;
}

static cJSON *case_request(const char *action, size_t index)
{
    cJSON *request = request_for(action);

    cJSON_AddNumberToObject(request, "case", (double)index);
    return request;
}

/* Records that a case has no reply, with `context` before the reason. */
static void fail_case(struct sweep *sweep, size_t index, const struct far_answer *answer,
                      const char *context)
{
    history_of(sweep, index)->failure =
        internf("%s%s", context, answer->refusal ? answer->refusal : answer->fault.message);
    sweep->is_broken = !answer->refusal;
}

static void break_off(struct sweep *sweep, const struct far_answer *answer)
{
    if (answer->refusal)
        interpreter_stop(sweep->interpreter);
    sweep->is_broken = true;
}

static bool rehearse(struct sweep *sweep, size_t index, cJSON *call, struct far_answer *answer,
                     GError **err)
{
    struct interpreter *interpreter = sweep->interpreter;
    double timeout_s = sweep->request->timeout_s;
    cJSON *admission = request_for("admit");

    cJSON_AddItemToObject(admission, "call", call);
    return interpreter_call(interpreter, admission, timeout_s, answer, err) &&
           (!answer->reply ||
            interpreter_tend(interpreter, request_for("stage_case"), answer, err)) &&
           (!answer->reply || interpreter_call(interpreter, case_request("rehearse", index),
                                               timeout_s, answer, err)) &&
           (!answer->reply || interpreter_prove(interpreter, err));
}

/* Makes a case an entry of the window, unless it fails, or has failed before. */
static bool prepare(struct sweep *sweep, size_t index, GError **err)
{
    const struct sweep_request *request = sweep->request;
    g_autoptr(cJSON) call = uploads_send(sweep->uploads, &request->calls[index], err);
    g_auto(FarAnswer) answer = {0};

    if (!call)
        return false;
    if (index < LENGTH(request->cases))
        cJSON_AddStringToObject(call, "case", *AT(request->cases, const char *, index));
    sweep->places[index] = find_history(sweep->side, call, request->graph);
    if (history_of(sweep, index)->failure)
        return true;
    sweep->interpreter->call = &request->calls[index];
    if (!interpreter_ready(sweep->interpreter, err) ||
        !rehearse(sweep, index, g_steal_pointer(&call), &answer, err))
        return false;
    /* torch_npu says so only once, so the other cases cannot be trusted either. */
    if (sweep->side->is_reference && answer.fell_back)
        return interpreter_fail(sweep->interpreter, "torch_npu runs part of it on the CPU", err);
    if (answer.reply)
        APPEND(&sweep->entries, &(struct entry){.index = index});
    else
        fail_case(sweep, index, &answer, "");
    return true;
}

static bool capture(struct sweep *sweep, const struct entry *entry, GError **err)
{
    g_auto(FarAnswer) answer = {0};

    sweep->interpreter->call = &sweep->request->calls[entry->index];
    if (!interpreter_call(sweep->interpreter, case_request("capture", entry->index),
                          sweep->request->timeout_s, &answer, err))
        return false;
    if (!answer.reply) {
        fail_case(sweep, entry->index, &answer, "it cannot be captured as a graph: ");
        break_off(sweep, &answer);
    }
    return true;
}

static bool capture_all(struct sweep *sweep, GError **err)
{
    g_auto(FarAnswer) answer = {0};

    if (!interpreter_require(sweep->interpreter, request_for("check_capture"),
                             "capture graphs here (eager launches need none)", &answer, err))
        return false;
    EACH (const struct entry, entry, sweep->entries)
        if (!sweep->is_broken && !capture(sweep, entry, err))
            return false;
    return true;
}

static bool sample(struct sweep *sweep, struct entry *entry, GError **err)
{
    cJSON *request = case_request("sample", entry->index);
    g_auto(FarAnswer) answer = {0};
    const cJSON *host_us;

    cJSON_AddNumberToObject(request, "warmup", sweep->request->warmup);
    cJSON_AddNumberToObject(request, "samples", sweep->request->samples);
    sweep->interpreter->call = &sweep->request->calls[entry->index];
    if (!interpreter_call(sweep->interpreter, request, sweep->request->timeout_s, &answer, err))
        return false;
    if (!answer.reply) {
        fail_case(sweep, entry->index, &answer, "");
        break_off(sweep, &answer);
    }
    cJSON_ArrayForEach(host_us, cJSON_GetObjectItemCaseSensitive(answer.reply, "host_us"))
        APPEND(&entry->host_us, &host_us->valuedouble);
    return true;
}

static void enter_time(struct sweep *sweep, const struct entry *entry, struct case_time *time,
                       GArray *series)
{
    struct case_history *history = history_of(sweep, entry->index);

    history->launches = time->launches;
    if (!time->launches)
        history->failure = intern("it launches nothing on the card, so it has no device time");
    for (guint i = 0; i < MIN(LENGTH(time->samples), LENGTH(entry->host_us)); i++)
        AT(time->samples, struct time_sample, i)->host_us = *AT(entry->host_us, double, i);
    *AT(series, struct case_time, entry->index) = *time;
}

static bool read_window(struct sweep *sweep, const cJSON *files, GArray *series, GError **err)
{
    const char *path = path_join(sweep->request->folder, "kernel_details.csv");
    const struct entry *entries = array_begin(sweep->entries);
    guint count = sweep->entries->len;
    struct window_plan plan = {(int)count, sweep->request->warmup, sweep->request->samples};
    g_autofree struct case_time *times = g_new0(struct case_time, count);

    if (cJSON_GetArraySize(files) != 1) {
        sweep->doubt = files && files->child
                           ? "the profiler wrote several kernel_details.csv for one window"
                           : "the profiler wrote no kernel_details.csv: it saw no device activity, "
                             "or could not run CANN's msprof";
        return true;
    }
    if (!link_get(sweep->uploads->link, cJSON_GetStringValue(files->child), path, err))
        return false;
    for (guint i = 0; i < count; i++)
        times[i].launches = history_of(sweep, entries[i].index)->launches;
    sweep->doubt = attribute_launches(path, plan, times);
    for (guint i = 0; !sweep->doubt && i < count; i++)
        enter_time(sweep, &entries[i], &times[i], series);
    return true;
}

static bool record_window(struct sweep *sweep, GArray *series, GError **err)
{
    const char *folder = path_join(sweep->uploads->folder, "trace");
    cJSON *opening = request_for("open");
    g_auto(FarAnswer) answer = {0};

    cJSON_AddStringToObject(opening, "folder", folder);
    cJSON_AddNumberToObject(opening, "samples",
                            (double)sweep->entries->len * sweep->request->samples);
    cJSON_AddNumberToObject(opening, "l2_bytes", (double)sweep->request->l2_bytes);
    if (!interpreter_require(sweep->interpreter, opening, "start the profiler", &answer, err))
        return false;
    EACH (struct entry, entry, sweep->entries)
        if (!sweep->is_broken && !sample(sweep, entry, err))
            return false;
    if (sweep->is_broken)
        return true;
    return interpreter_require(sweep->interpreter, request_for("close"),
                               "have the profiler parse its trace", &answer, err) &&
           read_window(sweep, cJSON_GetObjectItemCaseSensitive(answer.reply, "files"), series, err);
}

/* Fills the series, unless the sweep is left broken or in doubt. */
static bool try_window(struct sweep *sweep, GArray *series, GError **err)
{
    bool ok = true;

    sweep->is_broken = false;
    sweep->doubt = NULL;
    for (size_t i = 0; ok && !sweep->is_broken && i < sweep->request->count; i++)
        ok = prepare(sweep, i, err);
    if (ok && !sweep->is_broken && sweep->entries && sweep->request->graph)
        ok = capture_all(sweep, err);
    if (ok && !sweep->is_broken && sweep->entries)
        ok = record_window(sweep, series, err);
    EACH (struct entry, entry, sweep->entries)
        g_clear_pointer(&entry->host_us, g_array_unref);
    g_clear_pointer(&sweep->entries, g_array_unref);
    return ok;
}

/* A broken window leaves one case fewer for the next, so this ends. */
static bool fill_series(struct sweep *sweep, GArray *series, GError **err)
{
    int doubts = 0;

    do {
        if (!try_window(sweep, series, err))
            return false;
        if (sweep->doubt && ++doubts == WINDOW_TRIES)
            return interpreter_fail(
                sweep->interpreter,
                internf("the measurement failed %d times over: %s", doubts, sweep->doubt), err);
    } while ((sweep->is_broken || sweep->doubt) && !sweep->interpreter->fatal.message);
    return true;
}

bool sweep_take(struct timed_side *side, struct uploads *uploads,
                const struct sweep_request *request, GArray **series, GError **err)
{
    g_autofree guint *places = g_new0(guint, request->count + 1);
    struct sweep sweep = {side, &side->interpreter, uploads, request, .places = places};

    *series = g_array_new(FALSE, TRUE, sizeof(struct case_time));
    g_array_set_size(*series, (guint)request->count);
    bool ok = fill_series(&sweep, *series, err);

    side->interpreter.call = NULL;
    for (size_t i = 0; ok && i < request->count; i++) {
        struct case_time *time = AT(*series, struct case_time, i);
        const char *fatal = side->interpreter.fatal.message;

        time->message = fatal ? fatal : history_of(&sweep, i)->failure;
        if (time->message)
            time->status = side->is_reference ? CASE_SKIP : CASE_FAIL;
    }
    if (!ok)
        record_list_free(&case_time_type, series);
    return ok;
}
