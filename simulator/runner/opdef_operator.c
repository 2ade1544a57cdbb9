/* A msopgen operator: the framework tiles each call, and this launches the kernel built for it. */
#include "base/files.h"
#include "simulator/device/core.h"
#include "simulator/device/hollow.h"
#include "simulator/device/machine.h"
#include "simulator/include/optim/launch.h"
#include "simulator/include/optim/tiling_abi.h"
#include "simulator/opdef/framework.h"
#include "simulator/runner/frames.h"
#include "simulator/runner/operator.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

static const struct job *job;
static struct wanted wanted;

/* That of the running launch. */
static struct {
    const uint8_t *start;
    size_t bytes;
} tiling;

static bool save_description(GError **err)
{
    struct op_description description = {0};
    bool saved = framework_describe(job->name, &description, err) &&
                 record_save(&op_description_type, &description,
                             path_join(job->folder, DESCRIPTION_FILE), err);

    record_clear(&op_description_type, &description);
    return saved;
}

static bool load(const struct job *new_job, GError **err)
{
    job = new_job;
    return operator_open(job->host_library, RTLD_LOCAL, err) &&
           (!job->describes || save_description(err));
}

static struct optim_site site(void)
{
    return framework_site(job->name);
}

bool optim_read_tiling(void *to, const void *from, size_t bytes, bool may_be_short,
                       struct optim_site at)
{
    size_t offset = (uintptr_t)from - (uintptr_t)tiling.start;

    if (offset > tiling.bytes)
        return false;
    /* The two sides may pad the end of a struct differently. */
    if (!may_be_short && offset + bytes > round_up(tiling.bytes, 8)) {
        struct optim_site host = site();

        core_enter("GET_TILING_DATA", at);
        core_fatal(FAULT_OUT_OF_BOUNDS,
                   "reads %zu B of tiling data, but the host (%s:%d) wrote %zu B; give both the "
                   "same struct, and have the tiling function call SetDataSize",
                   offset + bytes, SITE_ARGS(host), tiling.bytes);
    }
    memset(to, machine_settings()->poison, bytes);
    hollow_require_gm(from, MIN(bytes, tiling.bytes - offset));
    if (tiling.bytes)
        memcpy(to, from, MIN(bytes, tiling.bytes - offset));
    return true;
}

/* Why a call launched nothing. */
struct obstacle {
    const char *problem;
    const char *cause; /* of its fault */
    struct location at;
    bool is_unsupported;
};

/* The driver heeds this call's outcome only after it has built in vain what earlier runs wanted. */
static void want(const struct variant *variant, struct obstacle *obstacle)
{
    struct optim_site host = site();
    g_autoptr(GError) error = NULL;

    if (!variants_find(job->variants, variant) && !variants_find(wanted.variants, variant))
        APPEND(&wanted.variants, variant);
    *obstacle =
        (struct obstacle){"the tiling function sets another tiling key each time that the "
                          "same calls are made; see that it reads no uninitialised variable",
                          "unsteady tiling key",
                          {intern(host.file), host.line},
                          false};
    if (!record_save(&wanted_type, &wanted, path_join(job->folder, WANTED_FILE), &error))
        obstacle->problem = intern(error->message);
}

/* What can be run here, though a card's build would hold no kernel for it. */
static void warn_of_card_build(const struct variant *variant)
{
    struct optim_site at = {variant->at.file, variant->at.line};

    if (variant->is_misnamed)
        fault_report_cause(FAULT_API_LIMIT, SEVERITY_WARNING, "entry unknown to the OpDef", at,
                           "a card's build would not find the entry %s; name it after the operator "
                           "%s, in snake case, or as the OpDef's opInterface says",
                           variant->entry, job->name);
    if (variant->is_key_hidden)
        fault_report_cause(FAULT_API_LIMIT, SEVERITY_WARNING, "tiling key that is no number", at,
                           "the host set the tiling key %s, which no TILING_KEY_IS has as a plain "
                           "number, so a card's build would leave it out; write the number or a "
                           "macro for it, not a constant or an expression",
                           variant->tiling_key);
}

static void run_kernel(const struct variant *variant, const struct tiled_launch *launch,
                       struct obstacle *obstacle)
{
    g_autoptr(GError) error = NULL;

    frames_set_libraries(variant->library, job->host_library);

    void *library = operator_open(variant->library, RTLD_LOCAL, &error);
    if (!library) {
        *obstacle =
            (struct obstacle){intern(error->message), FAULT_CAUSE_NO_BUILD, variant->at, false};
        return;
    }
    warn_of_card_build(variant);
    tiling.start = *AT(launch->arguments, uint8_t *, launch->arguments->len - 1);
    tiling.bytes = launch->tiling_bytes;
    *optim_next_launch() = (struct optim_launch_extras){
        .task = (enum optim_task)variant->task,
        .tiling_key = launch->tiling_key,
        .user_workspace = launch->workspace,
    };
    optim_launch(variant->entry, (struct optim_site){variant->at.file, variant->at.line},
                 launch->block_dim, (void (*)(void *))dlsym(library, OPTIM_RUN_BLOCK),
                 launch->arguments->data);
}

static const char *count_mismatch(const struct variant *variant, guint given)
{
    struct optim_site host = site();

    return internf("%s takes %d parameters, but is called with %u: the inputs and outputs of its "
                   "OpDef (%s:%d), the workspace and the tiling data; make the two agree",
                   variant->entry, variant->parameter_count, given, SITE_ARGS(host));
}

static void launch_variant(const struct tiled_launch *launch, void *context)
{
    struct obstacle *obstacle = context;
    struct variant needed = {launch->combination,
                             .tiling_key = internf("%" PRIu64, launch->tiling_key)};
    const struct variant *variant = variants_find(job->variants, &needed);

    if (!variant || wanted.variants)
        want(&needed, obstacle);
    else if (variant->problem)
        *obstacle = (struct obstacle){
            variant->problem, variant->lacks_key ? "unknown tiling key" : FAULT_CAUSE_NO_BUILD,
            variant->at, variant->is_unsupported};
    else if (variant->parameter_count != (int)launch->arguments->len)
        *obstacle = (struct obstacle){count_mismatch(variant, launch->arguments->len),
                                      "parameters of the entry", variant->at, false};
    else
        run_kernel(variant, launch, obstacle);
}

static void report(const struct obstacle *obstacle, struct outcome *outcome)
{
    if (!obstacle->is_unsupported)
        fault_report_cause(FAULT_API_LIMIT, SEVERITY_ERROR, obstacle->cause,
                           (struct optim_site){obstacle->at.file, obstacle->at.line}, "%s",
                           obstacle->problem);
    outcome->status = obstacle->is_unsupported ? CALL_UNSUPPORTED : CALL_ABORTED;
    outcome->message = obstacle->problem;
    outcome->at = obstacle->at;
}

static void complete(const struct invocation *invocation)
{
    struct framework_call request = {.type = job->name,
                                     .arguments = invocation->arguments,
                                     .outputs = invocation->call->outputs};
    size_t index = (size_t)(job->first_index + (invocation->call - AT(job->calls, struct call, 0)));
    struct call completed = {0};

    record_copy(&call_type, &completed, invocation->call);
    /* The driver says so if the file is missing. */
    if (framework_complete(&request, &completed, invocation->outcome))
        record_save(&call_type, &completed, path_join(job->folder, internf(COMPLETED_FILE, index)),
                    NULL);
    record_clear(&call_type, &completed);
}

static void call(const struct invocation *invocation)
{
    struct obstacle obstacle = {0};
    struct framework_call request = {job->name, invocation->arguments, invocation->call->outputs,
                                     launch_variant, &obstacle};

    if (job->completes)
        complete(invocation);
    if (job->describes || job->completes)
        return;
    framework_call(&request, invocation->returned, invocation->outcome);
    if (obstacle.problem)
        report(&obstacle, invocation->outcome);
}

const struct operator_kind opdef_operator = {load, site, call};
