/* See suspects.h. */
#include "simulator/driver/suspects.h"

#include "base/files.h"
#include "simulator/suspicion.h"

#include <string.h>

static bool is_suspicion(const struct fault *fault)
{
    return fault->cause && g_str_has_prefix(fault->cause, SUSPECT_CAUSE);
}

static const char *result_name(const struct fault *suspicion)
{
    return intern(strchr(suspicion->cause + strlen(SUSPECT_CAUSE), ' ') + 1);
}

/* A result with holes changes with the poison anyway, and already has its fault. */
static bool is_unwritten(const struct outcome *outcome, const struct fault *suspicion)
{
    EACH (const struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_UNWRITTEN_OUTPUT && fault->cause == result_name(suspicion))
            return true;
    return false;
}

static bool is_worth_repeating(const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        if (is_suspicion(fault) && outcome->status == CALL_FINISHED &&
            !is_unwritten(outcome, fault))
            return true;
    return false;
}

static bool has_same_result(const struct outcome *again, const struct fault *suspicion)
{
    EACH (const struct fault, fault, again->faults)
        if (fault_same_mistake(fault, suspicion))
            return true;
    return false;
}

/* `again` is NULL if the call was not repeated. */
static void settle(struct outcome *outcome, const struct outcome *again)
{
    for (guint i = LENGTH(outcome->faults); i-- > 0;) {
        struct fault *fault = AT(outcome->faults, struct fault, i);

        if (!is_suspicion(fault))
            continue;
        if (!again || is_unwritten(outcome, fault) || has_same_result(again, fault))
            g_array_remove_index(outcome->faults, i);
        else
            fault->cause = result_name(fault);
    }
    if (outcome->faults && outcome->faults->len == 0)
        g_clear_pointer(&outcome->faults, g_array_unref);
}

bool suspects_settle(run_function *run, const struct program *program,
                     const struct run_request *request, const struct call *calls, size_t count,
                     struct outcome *outcomes, GError **err)
{
    g_autoptr(GArray) repeated = NULL;
    struct run_request other = *request;

    for (size_t i = 0; i < count; i++)
        if (is_worth_repeating(&outcomes[i]))
            APPEND(&repeated, &calls[i]);

    g_autofree struct outcome *again = g_new0(struct outcome, LENGTH(repeated) + 1);

    other.poison = request->poison == POISON_NAN ? POISON_NUMBER : POISON_NAN;
    other.keep_results = false;
    other.printed = NULL;
    other.timing = (struct timing_request){0};
    other.folder = path_join(request->folder, "again");
    bool ran =
        !repeated || (folder_create(other.folder, err) &&
                      run(program, &other, array_begin(repeated), repeated->len, again, err));

    for (size_t i = 0, next = 0; i < count; i++) {
        if (ran)
            settle(&outcomes[i], is_worth_repeating(&outcomes[i]) ? &again[next++] : NULL);
        else
            record_clear(&outcome_type, &outcomes[i]);
    }
    for (guint i = 0; i < LENGTH(repeated); i++)
        record_clear(&outcome_type, &again[i]);
    return ran;
}
