/* Builds a msopgen operator. Its kernel depends on what its host registers.
 *
 *     host sources -> host library -> description --+
 *                                                   v
 *     kernel source ----------------> survey -> a library for each variant */
#include "base/files.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/program.h"
#include "simulator/protocol.h"

#include <sys/stat.h>

#define DESCRIBE_TIMEOUT_S 60

/* A first build has a core to spare while the host's prelude is compiled. */
static bool build_or_prepare(void *context, size_t index, GError **err)
{
    struct target *host = context;
    struct target kernel = {host->toolchain, host->request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE};

    return index == 0 ? targets_build(host, 1, err)
                      : step_prelude(&kernel, err) && step_hooks(&kernel, err);
}

/* CANN spreads these sources over several libraries, each with its copy of what a header defines.
 */
static bool build_host(struct program *program, const struct build_request *request, GError **err)
{
    g_auto(Target) host = {program->toolchain, request, SIDE_HOST, .prelude = "optim/opdef.h",
                           .may_repeat = true};

    target_add_sources(&host, request->recipe->host.sources, false);
    target_configure(&host, &request->recipe->host);
    if (!target_prepare(&host, err) || !parallel_for(host.folder || program->is_host_only ? 1 : 2,
                                                     request->jobs, build_or_prepare, &host, err))
        return false;
    program_keep(program, &host);
    return true;
}

/* Only the runner may load the user's code, so it is asked. */
static bool make_description(const char *folder, const void *program, GError **err)
{
    struct run_request request = {
        .chip = chip_find(CHIP_DEFAULT, err), .timeout_s = DESCRIBE_TIMEOUT_S, .folder = folder};
    struct outcome outcome;

    if (!request.chip || !program_run(program, &request, &(struct call){0}, 1, &outcome, err))
        return false;

    const struct fault *fault = faults_first_error(outcome.faults);
    bool loaded = outcome.status == CALL_FINISHED ||
                  fail_at(err, STATUS_BAD_INPUT, outcome.at.file, outcome.at.line,
                          "the host code fails while it defines the operator: %s",
                          fault ? fault->message : outcome.message);
    record_clear(&outcome_type, &outcome);
    return loaded;
}

static bool describe(const struct program *program, struct op_description *description,
                     GError **err)
{
    struct stat runner = {0};

    stat(paths_program("optim-runner"), &runner);

    const char *inputs = internf("%s %s %jd %jd", program->keys[SIDE_HOST], program->name,
                                 (intmax_t)runner.st_size, (intmax_t)runner.st_mtime);
    const char *folder =
        artifact_get(artifact_key_of("description", inputs), make_description, program, err);

    return folder &&
           record_load(&op_description_type, description, path_join(folder, DESCRIPTION_FILE), err);
}

bool opdef_build(struct program *program, const struct build_request *request, GError **err)
{
    struct op_description description = {0};

    if (!build_host(program, request, err))
        return false;
    if (program->is_host_only)
        return true;
    if (!describe(program, &description, err))
        return false;
    program->variants = variants_open(program->toolchain, request, &description, err);
    return program->variants != NULL;
}

bool program_complete(const struct program *program, const struct run_request *request,
                      const struct call *calls, size_t count, struct outcome *outcomes,
                      struct call *completed, GError **err)
{
    struct run_request once = *request;

    once.leaves_suspects = true;
    if (!program_run(program, &once, calls, count, outcomes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (outcomes[i].status == CALL_FINISHED &&
            !record_load(&call_type, &completed[i],
                         path_join(request->folder, internf(COMPLETED_FILE, i)), err))
            return false;
    return true;
}
