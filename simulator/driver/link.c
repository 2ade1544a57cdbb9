/* The last step of a build: objects, and for a kernel the hooks, become a library. */
#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/steps.h"
#include "simulator/include/optim/knobs.h"

#include <string.h>

static bool make_hooks(const char *folder, const void *context, GError **err)
{
    const struct target *target = context;
    g_autoptr(GArray) command = NULL;

    words_add_all(&command, target->toolchain->command);
    words_add(&command, "-std=c++20", "-O2", "-fPIC", "-fvisibility=hidden", "-fno-exceptions",
              "-fno-stack-protector", "-c", "-o", path_join(folder, OBJECT_NAME), "-x", "c++",
              path_join(target->toolchain->include_dir, "optim/raw_hooks.h"), NULL);
    return tool_check(command, target->request->timeout_s, NULL, err);
}

static const char *hooks_folder(const struct target *target, GError **err)
{
    return artifact_get(artifact_key_of("hooks", target->toolchain->identity), make_hooks, target,
                        err);
}

bool step_hooks(const struct target *target, GError **err)
{
    return hooks_folder(target, err) != NULL;
}

static bool add_hooks(GArray **command, const struct target *target, GError **err)
{
    const char *folder = hooks_folder(target, err);

    if (folder)
        words_add(command, path_join(folder, OBJECT_NAME),
                  "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=memchr",
                  NULL);
    return folder != NULL;
}

static bool run_linker(const struct target *target, const GArray *command, GError **err)
{
    struct attempt attempt = {target->toolchain, target->side, target->request->root,
                              .fallback = target->fallback, .is_mixed = target->holds_host_code};
    g_auto(ProcessResult) result = {0};

    return tool_run(command, target->request->root, target->request->timeout_s, &result, err) &&
           check_undefined_symbols(&attempt, result.errors->str, err) &&
           (result.exit_code == 0 || fail_link(&attempt, result.errors->str, err));
}

static bool is_all_kernel_code(const struct target *target)
{
    EACH (struct unit, unit, target->units)
        if (unit->target->side == SIDE_HOST || unit_is_mixed(unit))
            return false;
    return true;
}

/* Most of a link goes into reading the symbols of libc and libstdc++. Kernels seldom use any but
 * those behind our hooks and checks, which the runner has loaded; and gold, if it is there, reads
 * them in half the time. */
static bool link_quickly(const struct target *target, const GArray *usual)
{
    g_autoptr(GArray) command = NULL;

    words_add_all(&command, usual);
    if (target->side == SIDE_HOST)
        strings_add(&command, "-fuse-ld=gold");
    else if (is_all_kernel_code(target))
        words_add(&command, "-nostdlib", "-lm", "-lgcc",
                  "-Wl,--ignore-unresolved-symbol=memmove,--ignore-unresolved-symbol=memset",
                  "-Wl,--ignore-unresolved-symbol=raise", NULL);
    else
        return false;
    return run_linker(target, command, NULL);
}

/* -Bsymbolic keeps a function of one library from replacing its namesake in the other. Undefined
 * symbols are warnings, since some are left for the runner on purpose. */
static bool make_library(const char *folder, const void *context, GError **err)
{
    const struct target *target = context;
    g_autoptr(GArray) command = NULL;

    words_add_all(&command, target->toolchain->command);
    words_add(&command, "-shared", "-Wl,-Bsymbolic,-z,defs,--warn-unresolved-symbols", "-o",
              path_join(folder, LIBRARY_NAME), NULL);
    EACH (struct unit, unit, target->units)
        strings_add(&command, unit->object);
    if (target->may_repeat)
        strings_add(&command, "-Wl,-z,muldefs");
    if (target->uses)
        strings_add(&command, path_join(target->uses->folder, LIBRARY_NAME));
    if (target->side == SIDE_KERNEL && !add_hooks(&command, target, err))
        return false;
    return link_quickly(target, command) || run_linker(target, command, err);
}

/* A library whose sources name no knob has no table, and is only copied. */
static bool make_tuned_library(const char *folder, const void *context, GError **err)
{
    const struct target *target = context;
    const struct build_knobs *knobs = &target->request->knobs;
    const char *linked = artifact_get(target->linked_key, make_library, target, err);
    GBytes *content = linked ? file_read(path_join(linked, LIBRARY_NAME), err) : NULL;
    size_t size = 0;

    G_STATIC_ASSERT(sizeof knobs->values == sizeof((struct optim_knobs){0}.values));
    if (!content)
        return false;

    g_autofree char *bytes = g_bytes_unref_to_data(content, &size);
    char *table = memmem(bytes, size, OPTIM_KNOBS_LABEL, sizeof OPTIM_KNOBS_LABEL);

    if (table && table + sizeof(struct optim_knobs) <= bytes + size)
        memcpy(table + offsetof(struct optim_knobs, values), knobs->values, sizeof knobs->values);
    return file_write(path_join(folder, LIBRARY_NAME), bytes, size, err);
}

bool step_library(struct target *target, GError **err)
{
    artifact_maker make = target->request->knobs.count ? make_tuned_library : make_library;

    target->folder = artifact_get(target->key, make, target, err);
    return target->folder != NULL;
}
