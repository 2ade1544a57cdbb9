/* Builds a stand-alone program. Its sources call each other in every direction, so those with
 * kernels and those of plain C++ make one library. */
#include "simulator/driver/program.h"

bool standalone_build(struct program *program, const struct build_request *request, GError **err)
{
    const struct recipe *recipe = request->recipe;
    g_auto(Target) kernel = {program->toolchain, request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE,
                             .holds_host_code = true};
    g_auto(Target) host = {program->toolchain, request, SIDE_HOST, .prelude = "optim/host/acl.h"};

    target_add_sources(&kernel, recipe->kernel.sources, false);
    target_configure(&kernel, &recipe->kernel);
    if (!target_prepare(&kernel, err))
        return false;
    target_add_sources(&host, recipe->host.sources, false);
    target_configure(&host, &recipe->host);
    target_see_stubs(&host, &kernel);
    if (!target_prepare(&host, err))
        return false;
    target_absorb(&kernel, &host);
    if (!targets_build(&kernel, 1, err))
        return false;
    program_keep(program, &kernel);
    return true;
}
