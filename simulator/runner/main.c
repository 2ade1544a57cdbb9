/* optim-runner JOB.json: the process in which the user's code runs. See simulator/protocol.h. */
#include "base/files.h"
#include "simulator/device/hollow.h"
#include "simulator/device/machine.h"
#include "simulator/host/storage.h"
#include "simulator/runner/arguments.h"
#include "simulator/runner/guard.h"
#include "simulator/runner/operator.h"
#include "simulator/runner/results.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* One call, from its arguments to its outcome. */
struct attempt {
    const struct job *job;
    const struct call *call;
    const char *path_prefix; /* of its files */
    struct optim_argument arguments;
    GArray *returned; /* struct optim_argument */
    struct outcome outcome;
    GError *error;
};

static const char *job_folder;

static void ask_for_data(void)
{
    _exit(file_write(path_join(job_folder, NEEDS_DATA_FILE), "", 0, NULL) ? STATUS_OK
                                                                          : STATUS_ENVIRONMENT);
}

/* Loading belongs to the first call, since static constructors may ask for the chip, or crash. */
static void load_and_call(void *data)
{
    struct attempt *attempt = data;
    struct invocation invocation = {attempt->call, &attempt->arguments, &attempt->returned,
                                    &attempt->outcome};

    if (operator_load(attempt->job, &attempt->error))
        operator_call(&invocation);
}

static void collect(struct attempt *attempt)
{
    struct finished_call finished = {
        .call = attempt->call,
        .arguments = &attempt->arguments,
        .returned = attempt->returned,
        .site = operator_site(),
        .path_prefix = attempt->job->keep_results ? attempt->path_prefix : NULL,
    };

    results_collect(&finished, &attempt->outcome, &attempt->error);
}

static void attempt_clear(struct attempt *attempt)
{
    EACH (struct optim_argument, result, attempt->returned)
        argument_clear(result);
    g_clear_pointer(&attempt->returned, g_array_unref);
    argument_clear(&attempt->arguments);
    record_clear(&outcome_type, &attempt->outcome);
}

/* Returns whether the process can make another call. */
static bool make_call(struct attempt *attempt, const struct machine_settings *settings)
{
    struct outcome *outcome = &attempt->outcome;
    bool survived;

    storages_close(); /* those that the last call kept, and its results opened */
    machine_begin(settings);
    if (!arguments_load(&attempt->arguments, attempt->call, &attempt->error))
        return false;
    survived = guard_run(load_and_call, attempt);
    /* A crash may come of missing data, as when the host code reads a tensor. */
    if (!survived && hollow_is_on && !guard_timed_out())
        ask_for_data();
    if (!survived)
        *outcome = (struct outcome){.status = CALL_ABORTED};
    if (!attempt->error && outcome->status == CALL_FINISHED)
        collect(attempt);
    if (attempt->error)
        return false;
    machine_end(outcome);
    if (outcome->status != CALL_FINISHED) {
        results_retract(outcome);
        outcome->evidence.time_us = NAN;
    }
    if (!record_save(&outcome_type, outcome, internf("%s.json", attempt->path_prefix),
                     &attempt->error) ||
        !survived)
        return false;
    attempt_clear(attempt);
    return true;
}

/* Kernels may touch device memory, unlike host code, and each launch has the whole time limit. */
static void on_launch(bool begins)
{
    if (begins)
        storages_open_for_launch();
    else
        storages_close();
    guard_restart_clock();
}

static bool run_job(const char *path, GError **err)
{
    struct job job = {0};
    struct machine_settings settings = {0};

    if (!record_load(&job_type, &job, path, err))
        return false;
    if ((!job.kernel_library && !job.host_library) || !job.name || !job.chip || !job.folder)
        return fail(err, STATUS_BAD_INPUT, "%s is not a whole job", path);
    settings = (struct machine_settings){.chip = chip_find(job.chip, err),
                                         .timing = job.timing,
                                         .has_data = job.has_data,
                                         .poison = (uint8_t)job.poison,
                                         .auto_sync_off = job.auto_sync_off,
                                         .instruction_limit = job.instruction_limit,
                                         .on_launch = on_launch,
                                         .on_data_needed = ask_for_data};
    if (!settings.chip)
        return false;
    if (job.chip_digest && job.chip_digest != chip_digest(settings.chip))
        return fail(err, STATUS_ENVIRONMENT,
                    "the chip %s changed while optim was using it. Start again", job.chip);
    job_folder = job.folder;
    guard_install(job.timeout_s);
    for (guint i = 0; i < LENGTH(job.calls); i++) {
        struct attempt attempt = {
            .job = &job,
            .call = AT(job.calls, struct call, i),
            .path_prefix = internf("%s/%u", job.folder, job.first_index + i),
        };

        if (make_call(&attempt, &settings))
            continue;
        *err = attempt.error;
        break;
    }
    return *err == NULL;
}

int main(int argc, char **argv)
{
    GError *error = NULL;

    if (argc != 2) {
        fputs("usage: optim-runner JOB.json (optim starts this program itself)\n", stderr);
        return STATUS_BAD_INPUT;
    }
    if (!run_job(argv[1], &error)) {
        struct location at = error_location(error);

        fputs("optim-runner: ", stderr);
        if (at.file)
            fprintf(stderr, "%s:%d: ", at.file, at.line);
        fprintf(stderr, "%s\n", error->message);
    }
    fflush(NULL);
    /* The user's static destructors, and what a crash left behind, are not worth running into. */
    _exit(error ? (int)error_status(error) : STATUS_OK);
}
