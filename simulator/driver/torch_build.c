/* Builds an operator whose host function launches its kernels.
 *
 *     kernel source -> key -> stubs -> object -> kernel library
 *                               | launch headers
 *     host source ---------> key -> object ----> host library
 *
 * A host source that launches with `<<<>>>` is compiled as a kernel source with the host's headers.
 * It belongs to both sides, so there is then only one library. */
#include "base/files.h"
#include "simulator/driver/launch_syntax.h"
#include "simulator/driver/program.h"

#include <string.h>

/* `launching` comes last, since it never has a library of its own. */
enum { LAUNCHING = SIDE_COUNT, TARGET_COUNT };

static bool find_launch(const struct unit *unit, bool *launches, GError **err)
{
    g_autoptr(GBytes) source = file_read(unit_place(unit).path, NULL);
    g_auto(ProcessResult) result = {0};
    struct unit keyed = *unit;

    *launches = source && strstr(g_bytes_get_data(source, NULL), "<<<");
    if (!*launches)
        return true;
    if (!step_key(&keyed, err) || !step_preprocess(&keyed, &result, err))
        return false;

    g_autofree char *rewritten = launch_syntax_rewrite(result.out->str);

    *launches = rewritten != NULL;
    return true;
}

static bool move_launching(struct target *host, struct target *launching, GError **err)
{
    for (guint i = LENGTH(host->units); i-- > 0;) {
        struct unit unit = *AT(host->units, struct unit, i);
        bool launches;

        if (!find_launch(&unit, &launches, err))
            return false;
        if (!launches)
            continue;
        unit.target = launching;
        APPEND(&launching->units, &unit);
        g_array_remove_index(host->units, i);
    }
    return true;
}

/* A kernel source that the host includes is compiled there. */
static bool prepare_kernel(struct target *kernel, GError **err)
{
    const struct recipe *recipe = kernel->request->recipe;
    g_autoptr(GArray) sources = NULL;

    EACH (const char *, source, recipe->kernel.sources)
        if (!strings_contain(recipe->host.headers, *source))
            strings_add(&sources, *source);
    target_add_sources(kernel, sources, false);
    target_configure(kernel, &recipe->kernel);
    return target_prepare(kernel, err);
}

static bool prepare_all(struct target *targets, GError **err)
{
    struct target *kernel = &targets[SIDE_KERNEL];
    struct target *host = &targets[SIDE_HOST];
    struct target *launching = &targets[LAUNCHING];
    const struct recipe *recipe = kernel->request->recipe;

    if (!prepare_kernel(kernel, err))
        return false;
    target_add_sources(host, recipe->host.sources, false);
    target_add_sources(host, recipe->registration, true);
    target_configure(host, &recipe->host);
    target_see_stubs(host, kernel);
    if (!move_launching(host, launching, err))
        return false;
    EACH (struct unit, unit, kernel->units)
        if (unit->traits.launches)
            host->uses = kernel;
    if (!launching->units)
        return target_prepare(host, err);
    target_configure(launching, &recipe->host);
    target_see_stubs(launching, kernel);
    if (!target_prepare(host, err) || !target_prepare(launching, err))
        return false;
    target_absorb(kernel, host);
    target_absorb(kernel, launching);
    return true;
}

bool torch_build(struct program *program, const struct build_request *request, GError **err)
{
    struct target targets[TARGET_COUNT] = {
        [SIDE_KERNEL] = {program->toolchain, request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE},
        [SIDE_HOST] = {program->toolchain, request, SIDE_HOST, .prelude = "optim/host.h"},
        [LAUNCHING] = {program->toolchain, request, SIDE_KERNEL, .prelude = KERNEL_PRELUDE,
                       .preamble = "#include <optim/host.h>\n", .holds_host_code = true},
    };
    bool prepared = prepare_all(targets, err);
    size_t libraries = targets[LAUNCHING].units ? 1 : SIDE_COUNT;
    bool built = prepared && targets_build(targets, libraries, err);

    for (size_t i = 0; i < TARGET_COUNT; i++) {
        if (built && i < libraries)
            program_keep(program, &targets[i]);
        target_clear(&targets[i]);
    }
    return built;
}
