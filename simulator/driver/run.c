/* Runs a batch of calls: starts runners (protocol.h) until every call has an outcome. */
#include "base/cache.h"
#include "base/files.h"
#include "base/paths.h"
#include "simulator/driver/free_lines.h"
#include "simulator/driver/program.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/suspects.h"
#include "simulator/protocol.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define RUNNER_PREFIX "optim-runner: "
/* One is enough, unless the tiling keys differ from run to run. */
#define RESTART_LIMIT 3

struct batch {
    const struct program *program;
    const struct run_request *request;
    const char *folder; /* absolute */
    const struct call *calls;
    size_t count;
    struct outcome *outcomes;
    size_t done;
    bool is_hollow; /* it is still tried for time alone */
    int restarts;   /* for more variants, since a call last got its outcome */
};

static bool write_job(const struct batch *batch, const char *path, GError **err)
{
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(struct call));
    g_autoptr(GArray) variants = variants_built(batch->program->variants);
    struct job job = {
        .layout = batch->program->layout,
        .kernel_library = batch->program->libraries[SIDE_KERNEL],
        .host_library = batch->program->libraries[SIDE_HOST],
        .name = batch->program->name,
        .chip = chip_address(batch->request->chip),
        .chip_digest = chip_digest(batch->request->chip),
        .timing = batch->request->timing,
        .has_data = !batch->is_hollow,
        .poison = batch->request->poison,
        .auto_sync_off = batch->program->auto_sync_off,
        .keep_results = batch->request->keep_results && !batch->is_hollow,
        .timeout_s = batch->request->timeout_s,
        .instruction_limit = batch->request->instruction_limit,
        .folder = batch->folder,
        .work_folder = batch->request->work_folder,
        .spoil_results = batch->request->spoil_results,
        .first_index = (int)batch->done,
        .calls = calls,
        .variants = variants,
        .describes = batch->program->layout == LAYOUT_OPDEF && !batch->program->variants &&
                     !batch->program->is_host_only,
        .completes = batch->program->is_host_only,
    };

    g_array_append_vals(calls, batch->calls + batch->done, (guint)(batch->count - batch->done));
    return record_save(&job_type, &job, path, err);
}

/* The runner keeps time itself. This only ends one that user code has made deaf, so it allows every
 * call more than the runner would. */
static double backstop_s(const struct batch *batch)
{
    double timeout_s = batch->request->timeout_s;

    return timeout_s > 0 ? 20 * timeout_s * (double)(batch->count - batch->done) + 2 : 0;
}

static const char *outcome_path(const struct batch *batch, size_t index)
{
    return path_join(batch->folder, internf("%zu.json", index));
}

static bool collect_outcomes(struct batch *batch, GError **err)
{
    for (; batch->done < batch->count && path_is_file(outcome_path(batch, batch->done));
         batch->done++) {
        struct outcome *outcome = &batch->outcomes[batch->done];

        if (!record_load(&outcome_type, outcome, outcome_path(batch, batch->done), err) ||
            !code_lines_resolve(batch->program->lines, outcome, err))
            return false;
    }
    return true;
}

static void abort_next_call(struct batch *batch, struct fault fault)
{
    struct outcome *outcome = &batch->outcomes[batch->done++];

    *outcome = (struct outcome){.status = CALL_ABORTED, .message = fault.message, .at = fault.at};
    outcome->is_timing_only = batch->is_hollow;
    outcome->evidence.time_us = NAN;
    faults_add(&outcome->faults, &fault);
}

/* The fault of a call whose runner went away without a word. */
static struct fault silent_death(const struct process_result *result)
{
    struct fault fault = {.kind = FAULT_CRASH, .severity = SEVERITY_ERROR};

    if (result->timed_out) {
        fault.kind = FAULT_TIMEOUT;
        fault.message = "the operator did not finish in time and had to be killed";
    } else if (result->signal) {
        fault.message = internf("the operator's process was killed by signal %d%s", result->signal,
                                result->signal == SIGKILL ? "; it may have run out of memory" : "");
    } else {
        fault.message =
            internf("the operator ended its process, with status %d", result->exit_code);
    }
    return fault;
}

/* Why the runner could not work at all, if it said so. User code can exit with any status, too. */
static const char *runner_complaint(const struct process_result *result)
{
    const char *complaint = g_strrstr(result->errors->str, RUNNER_PREFIX);

    if (!complaint || result->exit_code < STATUS_BAD_INPUT ||
        result->exit_code > STATUS_UNSUPPORTED)
        return NULL;
    g_strchomp(result->errors->str);
    return complaint + strlen(RUNNER_PREFIX);
}

/* A complaint may begin with "file:line: ". */
static bool fail_as_runner(const char *complaint, enum status status, GError **err)
{
    g_auto(GStrv) parts = g_regex_split_simple("^([^:]+):(\\d+): ", complaint, REGEX_BYTES, 0);

    if (g_strv_length(parts) < 4)
        return fail(err, status, "%s", complaint);
    return fail_at(err, status, path_tidy(parts[1]), (int)strtol(parts[2], NULL, 10), "%s",
                   parts[3]);
}

/* The fault of this kind that ended the call, or NULL. */
static const struct fault *ended_by(const struct outcome *outcome, enum fault_kind kind)
{
    EACH (struct fault, fault, outcome->faults)
        if (fault->kind == kind)
            return fault;
    return NULL;
}

/* The runner's outcomes count for nothing, so that the calls still share one process. */
static bool build_wanted(struct batch *batch, const char *path, GError **err)
{
    struct wanted wanted = {0};
    bool built = record_load(&wanted_type, &wanted, path, err) &&
                 variants_build(batch->program->variants, wanted.variants, err);

    record_clear(&wanted_type, &wanted);
    batch->restarts++;
    for (size_t i = batch->done; i < batch->count; i++)
        path_remove(outcome_path(batch, i));
    return built;
}

static bool lacks_data(const struct call *call)
{
    EACH (const struct value, value, call->arguments)
        EACH (const struct tensor, tensor, value->tensors)
            if (!tensor->path)
                return true;
    return false;
}

/* Begins the batch again with its data, or ends it if its calls have none. */
static void fall_back(struct batch *batch)
{
    bool has_data = true;

    for (size_t i = 0; i < batch->count; i++) {
        record_clear(&outcome_type, &batch->outcomes[i]);
        path_remove(outcome_path(batch, i));
        has_data &= !lacks_data(&batch->calls[i]);
    }
    batch->is_hollow = false;
    for (batch->done = 0; !has_data && batch->done < batch->count; batch->done++)
        batch->outcomes[batch->done] =
            (struct outcome){.status = CALL_UNSUPPORTED,
                             .message = "timing a call whose course depends on data, without that",
                             .evidence.time_us = NAN};
}

/* Gives at least one more call its outcome, or the program one more variant, or falls back. */
static bool run_once(struct batch *batch, GError **err)
{
    const char *job = path_join(batch->folder, "job.json");
    const char *wanted = path_join(batch->folder, WANTED_FILE);
    const char *needs_data = path_join(batch->folder, NEEDS_DATA_FILE);
    const char *argv[] = {paths_program("optim-runner"), job, NULL};
    struct process process = {argv, batch->folder, NULL, backstop_s(batch)};
    g_auto(ProcessResult) result = {0};
    size_t first = batch->done;

    path_remove(wanted);
    path_remove(needs_data);
    if (!write_job(batch, job, err) || !process_run(&process, &result, err))
        return false;
    if (batch->is_hollow && path_is_file(needs_data)) {
        fall_back(batch);
        return true;
    }
    if (batch->request->printed)
        g_string_append_len(batch->request->printed, result.out->str, (gssize)result.out->len);
    if (batch->program->variants && path_is_file(wanted) && batch->restarts < RESTART_LIMIT)
        return build_wanted(batch, wanted, err);
    batch->restarts = 0;
    if (!collect_outcomes(batch, err))
        return false;
    if (batch->done == batch->count)
        return true;

    const char *complaint = runner_complaint(&result);
    if (complaint)
        return fail_as_runner(complaint, (enum status)result.exit_code, err);

    if (batch->done == first || !(ended_by(&batch->outcomes[batch->done - 1], FAULT_CRASH) ||
                                  ended_by(&batch->outcomes[batch->done - 1], FAULT_TIMEOUT)))
        abort_next_call(batch, silent_death(&result));
    return true;
}

static bool run_batch(struct batch *batch, GError **err)
{
    while (batch->done < batch->count) {
        if (!run_once(batch, err))
            return false;

        const struct fault *timeout =
            batch->done ? ended_by(&batch->outcomes[batch->done - 1], FAULT_TIMEOUT) : NULL;
        while (timeout && batch->done < batch->count)
            abort_next_call(batch, *timeout);
    }
    return true;
}

static bool run_calls(const struct program *program, const struct run_request *request,
                      const struct call *calls, size_t count, struct outcome *outcomes,
                      GError **err)
{
    g_autofree char *folder = g_canonicalize_filename(request->folder, NULL);
    struct batch batch = {program, request, intern(folder), calls, count, .outcomes = outcomes};

    /* A program checks its own results, and is not started twice in vain. */
    batch.is_hollow = request->timing.only && program->layout != LAYOUT_PROGRAM;
    for (size_t i = 0; i < count; i++) {
        outcomes[i] = (struct outcome){0};
        path_remove(outcome_path(&batch, i));
    }
    /* Looking them up also keeps a long run's libraries from being trimmed. */
    for (int side = 0; side < SIDE_COUNT; side++)
        if (program->keys[side] && !cache_find(program->keys[side]))
            return fail(err, STATUS_ENVIRONMENT, "%s was removed from the cache; run again",
                        program->libraries[side]);
    if (run_batch(&batch, err))
        return true;
    for (size_t i = 0; i < count; i++)
        record_clear(&outcome_type, &outcomes[i]);
    return false;
}

bool program_run(const struct program *program, const struct run_request *request,
                 const struct call *calls, size_t count, struct outcome *outcomes, GError **err)
{
    return free_lines_run(run_calls, program, request, calls, count, outcomes, err) &&
           (request->leaves_suspects ||
            suspects_settle(run_calls, program, request, calls, count, outcomes, err));
}
