/* The last step of a build: objects, and for a kernel the hooks, become a library. */
#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/steps.h"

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

static bool add_hooks(GArray **command, const struct target *target, GError **err)
{
    const char *folder = artifact_get(artifact_key_of("hooks", target->toolchain->identity),
                                      make_hooks, target, err);

    if (folder)
        words_add(command, path_join(folder, OBJECT_NAME),
                  "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset", NULL);
    return folder != NULL;
}

/* -Bsymbolic keeps a function of one library from replacing its namesake in the other. Undefined
 * symbols are warnings, since some are left for the runner on purpose. */
static bool make_library(const char *folder, const void *context, GError **err)
{
    const struct target *target = context;
    struct attempt attempt = {target->toolchain, target->side, target->request->root,
                              .fallback = target->fallback, .is_mixed = target->holds_host_code};
    g_autoptr(GArray) command = NULL;
    g_auto(ProcessResult) result = {0};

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
    if (!tool_run(command, target->request->root, target->request->timeout_s, &result, err))
        return false;
    return check_undefined_symbols(&attempt, result.errors->str, err) &&
           (result.exit_code == 0 || fail_link(&attempt, result.errors->str, err));
}

bool step_library(struct target *target, GError **err)
{
    target->folder = artifact_get(target->key, make_library, target, err);
    return target->folder != NULL;
}
