/* Builds an operator whose host function launches its kernels.
 *
 *     kernel source -> key -> stubs -> object -> kernel library
 *                               | launch headers
 *     host source ---------> key -> object ----> host library */
#include "simulator/driver/program.h"

static bool prepare_both(struct target *kernel, struct target *host, GError **err)
{
    const struct recipe *recipe = kernel->request->recipe;

    target_add_sources(kernel, recipe->kernel.sources, false);
    target_configure(kernel, &recipe->kernel);
    if (!target_prepare(kernel, err))
        return false;
    target_add_sources(host, recipe->host.sources, false);
    target_add_sources(host, recipe->registration, true);
    target_configure(host, &recipe->host);
    EACH (struct unit, unit, kernel->units) {
        struct place generated = {unit->stubs, unit->stubs, "generated"};

        APPEND(&host->search_path, &generated);
        if (unit->launches)
            host->uses = kernel;
    }
    return target_prepare(host, err);
}

bool torch_build(struct program *program, const struct build_request *request, GError **err)
{
    struct target targets[SIDE_COUNT] = {
        [SIDE_KERNEL] = {program->toolchain, request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE},
        [SIDE_HOST] = {program->toolchain, request, SIDE_HOST, .prelude = "optim/host.h"},
    };
    bool built = prepare_both(&targets[SIDE_KERNEL], &targets[SIDE_HOST], err) &&
                 targets_build(targets, SIDE_COUNT, err);

    for (struct target *target = targets; target < targets + SIDE_COUNT; target++) {
        if (built)
            program_keep(program, target);
        target_clear(target);
    }
    return built;
}
