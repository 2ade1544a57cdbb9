#include "card/calls/run.h"

#include "base/files.h"

#include <math.h>

struct batch {
    struct interpreter *interpreter;
    struct uploads *uploads;
    const struct run_request *request;
    const char *folder; /* the request's, absolute */
};

/* A call that is being checked is not timed. */
static struct evidence no_evidence(void)
{
    struct evidence evidence = {.time_us = NAN,
                                .launch_us = NAN,
                                .host_us = NAN,
                                .core_us = NAN,
                                .mean_core_us = NAN,
                                .memory_us = NAN,
                                .floor_us = NAN};

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        evidence.pipe_us[pipe] = NAN;
    return evidence;
}

static void abort_call(struct outcome *outcome, const struct fault *fault)
{
    outcome->status = CALL_ABORTED;
    faults_add(&outcome->faults, fault);
}

/* Each step below is taken only if the last one was answered with a reply. */

static bool admit(const struct batch *batch, const struct call *call, struct far_answer *answer,
                  GError **err)
{
    cJSON *far_call = uploads_send(batch->uploads, call, err);

    if (!far_call)
        return false;
    cJSON *request = request_for("admit");

    cJSON_AddItemToObject(request, "call", far_call);
    return interpreter_call(batch->interpreter, request, batch->request->timeout_s, answer, err);
}

static bool call_poisoned(const struct batch *batch, double spare_bytes, struct far_answer *answer,
                          GError **err)
{
    struct interpreter *interpreter = batch->interpreter;
    cJSON *request = request_for("stage");

    cJSON_AddNumberToObject(request, "poison", batch->request->poison);
    cJSON_AddNumberToObject(request, "spare_bytes", spare_bytes);
    if (!interpreter_tend(interpreter, request, answer, err))
        return false;
    if (answer->reply &&
        !interpreter_call(interpreter, request_for("call"), batch->request->timeout_s, answer, err))
        return false;
    return !answer->reply || interpreter_prove(interpreter, err);
}

/* What a call allocates is known only afterwards. If it took more than had been poisoned, it is
 * made once more, and the worker poisons the results wherever the two disagree. */
static bool call_on_poison_alone(const struct batch *batch, struct far_answer *answer, GError **err)
{
    if (!call_poisoned(batch, 0, answer, err))
        return false;
    double unpoisoned_bytes =
        cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(answer->reply, "unpoisoned_bytes"));

    return !(unpoisoned_bytes > 0) || call_poisoned(batch, unpoisoned_bytes, answer, err);
}

static bool collect(const struct batch *batch, struct far_answer *answer, GError **err)
{
    cJSON *request = request_for("collect");

    cJSON_AddStringToObject(request, "folder", batch->uploads->folder);
    cJSON_AddBoolToObject(request, "keep_results", batch->request->keep_results);
    return interpreter_tend(batch->interpreter, request, answer, err);
}

static bool fetch_results(const struct batch *batch, size_t index, GArray *results, GError **err)
{
    guint number = 0;

    EACH (struct value, result, results)
        EACH (struct tensor, tensor, result->tensors) {
            const char *far_path = tensor->path;

            tensor->path = internf("%s/%zu.%u.bin", batch->folder, index, number++);
            if (!link_get(batch->uploads->link, far_path, tensor->path, err))
                return false;
        }
    return true;
}

static bool make_call(const struct batch *batch, const struct call *call, size_t index,
                      struct outcome *outcome, GError **err)
{
    g_auto(FarAnswer) answer = {0};

    batch->interpreter->call = call;
    if (!interpreter_ready(batch->interpreter, err) || !admit(batch, call, &answer, err) ||
        (answer.reply && !call_on_poison_alone(batch, &answer, err)) ||
        (answer.reply && !collect(batch, &answer, err)))
        return false;
    if (answer.reply)
        return record_from_json(&outcome_type, outcome, answer.reply, err) &&
               fetch_results(batch, index, outcome->results, err);
    if (answer.refusal)
        *outcome = (struct outcome){.status = CALL_REFUSED, .message = answer.refusal};
    else
        abort_call(outcome, &answer.fault);
    return true;
}

/* The fault that also ends the calls after this one, if any. After a time-out each would wait as
 * long again. */
static const struct fault *ends_batch(const struct batch *batch, const struct outcome *last,
                                      bool is_decisive)
{
    const struct fault *fault = last ? faults_first_error(last->faults) : NULL;

    if (batch->interpreter->fatal.message)
        return &batch->interpreter->fatal;
    return fault && (fault->kind == FAULT_TIMEOUT || (is_decisive && last->status == CALL_ABORTED))
               ? fault
               : NULL;
}

bool calls_run(struct interpreter *interpreter, struct uploads *uploads,
               const struct run_request *request, const struct call *calls, size_t count,
               struct outcome *outcomes, GError **err)
{
    g_autofree char *folder = g_canonicalize_filename(request->folder, NULL);
    struct batch batch = {interpreter, uploads, request, folder};
    bool ok = true;

    for (size_t i = 0; i < count; i++) {
        const struct fault *fault =
            ends_batch(&batch, i ? &outcomes[i - 1] : NULL, i && calls[i - 1].is_decisive);

        outcomes[i] = (struct outcome){0};
        if (fault)
            abort_call(&outcomes[i], fault);
        else
            ok = ok && make_call(&batch, &calls[i], i, &outcomes[i], err);
        outcomes[i].evidence = no_evidence();
    }
    interpreter->call = NULL;
    for (size_t i = 0; !ok && i < count; i++)
        record_clear(&outcome_type, &outcomes[i]);
    return ok;
}
