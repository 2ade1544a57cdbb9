/* The simulator as a back end. */
#include "base/files.h"
#include "base/memo.h"
#include "base/paths.h"
#include "orchestrator/backends/backend.h"
#include "simulator/driver/driver.h"

#include <gnu/libc-version.h>

static bool sim_open(struct backend *backend, struct backend_client client, GError **err)
{
    const struct config *config = &client.project->config;

    backend->chips[0] = chip_find(config->soc ? config->soc : CHIP_DEFAULT, err);
    backend->chips[1] = backend->chips[0] ? chip_sibling(backend->chips[0], err) : NULL;
    backend->state = backend->chips[1] ? toolchain_open(config->compiler, err) : NULL;
    if (!backend->state)
        return false;
    backend->facts.soc = backend->chips[0]->name;
    backend->facts.simulated = true;
    backend->facts.compiler = intern(toolchain_version(backend->state));
    backend->facts.flags = intern(toolchain_flags(backend->state));
    strings_add(&backend->facts.checks_not_run, "card_measurement");
    strings_add(&backend->facts.checks_not_run, "vendor_build");
    strings_add(&backend->facts.checks_not_run, "reference_time");
    strings_add(&backend->facts.checks_not_run, "scalar_arithmetic_time");
    return true;
}

static void sim_close(struct backend *backend)
{
    if (backend->state)
        toolchain_free(backend->state);
}

static void *sim_build(const struct backend *backend, const struct build_request *request,
                       GError **err)
{
    return program_build(backend->state, request, err);
}

static void sim_discard(void *program)
{
    program_free(program);
}

/* The runner computes with the system's maths library. */
static const char *sim_identify(const void *program)
{
    if (!program_is_repeatable(program))
        return NULL;
    return MEMO_KEY(program_digest(program), file_stamp(paths_program("optim-runner")),
                    gnu_get_libc_version());
}

static bool sim_run(const void *program, const struct run_request *request,
                    const struct call *calls, size_t count, struct outcome *outcomes, GError **err)
{
    return program_run(program, request, calls, count, outcomes, err);
}

const struct backend_ops sim_backend = {.name = "sim",
                                        .open = sim_open,
                                        .close = sim_close,
                                        .build = sim_build,
                                        .discard = sim_discard,
                                        .identify = sim_identify,
                                        .run = sim_run};
