/* Turns a unit into an object, with a precompiled prelude where it can. */
#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/block_counts.h"
#include "simulator/driver/entries.h"
#include "simulator/driver/launch_syntax.h"
#include "simulator/driver/pass.h"

#define PRELUDE_NAME "prelude.h"

struct prelude {
    const struct target *target;
    const struct toolchain *toolchain;
    const GArray *flags; /* after the target's; may be NULL */
};

/* g++ reads the prelude itself when a project's macro rules its precompiled form out. clang++
 * would look for it in the draft's folder for ever, so it is given the real header. */
static bool make_prelude(const char *folder, const void *context, GError **err)
{
    const struct prelude *prelude = context;
    const struct target *target = prelude->target;
    const char *header = path_join(folder, PRELUDE_NAME);
    g_auto(Pass) pass = pass_begin(&(struct unit){.target = target}, prelude->toolchain);

    words_add_all(&pass.command, prelude->flags);
    words_add(&pass.command, "-o", internf("%s.gch", header), "-x", "c++-header", NULL);
    if (pass.toolchain->is_clang)
        words_add(&pass.command, "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates",
                  path_join(target->toolchain->include_dir, target->prelude), NULL);
    else
        strings_add(&pass.command, header);
    return file_write_text(header, internf("#include <%s>\n", target->prelude), err) &&
           tool_check(pass.command, target->request->timeout_s, NULL, err);
}

/* Returns its folder. */
static const char *precompile(struct prelude prelude, GError **err)
{
    const struct target *target = prelude.target;
    const char *inputs =
        internf("%s %d %s %s", prelude.toolchain->identity, target->side,
                strings_join(target->flags, " "), strings_join(prelude.flags, " "));

    return artifact_get(artifact_key_of(target->prelude, inputs), make_prelude, &prelude, err);
}

bool step_prelude(const struct target *target, GError **err)
{
    return precompile((struct prelude){target, target->toolchain, NULL}, err) != NULL;
}

static bool add_precompiled_prelude(struct pass *pass, const GArray *flags, GError **err)
{
    const char *folder =
        precompile((struct prelude){pass->unit->target, pass->toolchain, flags}, err);

    if (!folder)
        return false;
    if (pass->toolchain->is_clang)
        words_add(&pass->command, "-include-pch", path_join(folder, PRELUDE_NAME ".gch"), NULL);
    else
        words_add(&pass->command, "-include", path_join(folder, PRELUDE_NAME), NULL);
    return true;
}

/* A kernel source with host code is compiled from its rewritten text. That code may throw, and
 * may be called from outside. If it is not, it stays hidden: the loader would give all the variants
 * of a kernel the static tables of the first. */
static bool add_rewritten(struct pass *pass, const char *path, GError **err)
{
    g_auto(ProcessResult) result = {0};

    if (!pass_preprocess(pass->unit, pass->toolchain, EXTENT_WHOLE, &result, err))
        return false;

    if (pass->unit->target->never_launches)
        launches_erase(result.out->str);
    else
        words_add(&pass->command, "-fvisibility=default", "-fno-semantic-interposition", NULL);

    g_autofree char *rewritten = launch_syntax_rewrite(result.out->str);
    pass_add_path_maps(pass);
    words_add(&pass->command, "-fexceptions", "-D" ENTRY_MARKER "=", "-x", "c++", path, NULL);
    return file_write_text(path, rewritten ? rewritten : result.out->str, err);
}

/* A kernel's assembly is made to count its arithmetic on the way to the object. */
static bool assemble(const struct unit *unit, const char *assembly, const char *object,
                     GError **err)
{
    g_autoptr(GBytes) text = file_read(assembly, err);
    g_autofree char *counting = text ? block_counts_add(g_bytes_get_data(text, NULL)) : NULL;
    g_autoptr(GArray) command = NULL;

    words_add(&command, "as", "-o", object, assembly, NULL);
    return counting && file_write_text(assembly, counting, err) &&
           tool_check(command, unit->target->request->timeout_s, NULL, err);
}

static bool compile(const struct unit *unit, const struct toolchain *toolchain, const char *folder,
                    GError **err)
{
    const char *rewritten = path_join(folder, "rewritten.cpp");
    const char *assembly = path_join(folder, "unit.s");
    const char *object = path_join(folder, OBJECT_NAME);
    bool is_kernel = unit->target->side == SIDE_KERNEL;
    g_auto(Pass) pass = pass_begin(unit, toolchain);
    g_auto(ProcessResult) result = {0};
    bool ready;

    words_add(&pass.command, is_kernel ? "-S" : "-c", "-o", is_kernel ? assembly : object, NULL);
    if (is_kernel && !unit->traits.is_large)
        words_add_all(&pass.command, toolchain->flatten_flags);
    if (unit_is_mixed(unit)) {
        ready = add_rewritten(&pass, rewritten, err);
    } else {
        pass_add_project(&pass);
        ready = add_precompiled_prelude(&pass, NULL, err) && pass_add_inputs(&pass, true, err);
    }

    bool compiled = ready && pass_run(&pass, &result, err) &&
                    (!is_kernel || assemble(unit, assembly, object, err));
    path_remove(rewritten);
    path_remove(assembly);
    return compiled;
}

/* A key that was taken from the preprocessed text does not cover what only C++17 would read. */
static bool may_be_lean(const struct unit *unit)
{
    return unit->target->side == SIDE_HOST && unit->target->toolchain->lean_flags &&
           unit->is_keyed_by_files;
}

/* Most host code needs neither C++20 nor the rarer standard headers, and g++ takes half as long
 * without them. Whatever is wrong with the rest is found again by the full compile. */
static bool compile_lean(const struct unit *unit, const char *folder, bool *compiled, GError **err)
{
    const struct target *target = unit->target;
    const GArray *flags = target->toolchain->lean_flags;
    g_auto(Pass) pass = pass_begin(unit, target->toolchain);
    g_auto(ProcessResult) result = {0};

    words_add_all(&pass.command, flags);
    words_add(&pass.command, "-c", "-o", path_join(folder, OBJECT_NAME), NULL);
    pass_add_project(&pass);
    if (!add_precompiled_prelude(&pass, flags, NULL))
        return interrupt_check(err);
    if (!pass_add_inputs(&pass, true, err) ||
        !tool_run(pass.command, target->request->root, target->request->timeout_s, &result, err))
        return false;
    *compiled = result.exit_code == 0;
    return true;
}

/* The second compiler is nearer to the vendor's, so its complaint counts unless it is about the
 * same line. A source with knobs is not worth its prelude, since there is another without them. */
static bool compile_with_either(const struct unit *unit, const char *folder, GError **err)
{
    g_autoptr(GError) first = NULL;
    g_autoptr(GError) second = NULL;

    if (compile(unit, unit->target->toolchain, folder, &first))
        return true;

    bool retries = error_status(first) == STATUS_BAD_INPUT && !unit->target->request->knobs.count;
    const struct toolchain *other = retries ? toolchain_second(unit->target->toolchain) : NULL;
    if (other && compile(unit, other, folder, &second))
        return true;

    bool second_counts = second && error_status(second) != STATUS_ENVIRONMENT &&
                         (error_status(second) != error_status(first) ||
                          error_location(second).line != error_location(first).line);
    g_propagate_error(err, second_counts ? g_steal_pointer(&second) : g_steal_pointer(&first));
    return false;
}

/* The functions of the other operators then stay null, instead of stopping the library's load. */
static bool weaken(const struct unit *unit, const char *object, GError **err)
{
    g_autoptr(GArray) command = NULL;

    words_add(&command, "objcopy", "--weaken", object, NULL);
    return tool_check(command, unit->target->request->timeout_s, NULL, err);
}

static bool make_object(const char *folder, const void *context, GError **err)
{
    const struct unit *unit = context;
    bool compiled = false;

    return (!may_be_lean(unit) || compile_lean(unit, folder, &compiled, err)) &&
           (compiled || compile_with_either(unit, folder, err)) &&
           unit_check_unchanged(unit, err) &&
           (!unit->registers || weaken(unit, path_join(folder, OBJECT_NAME), err));
}

bool step_object(struct unit *unit, GError **err)
{
    const char *folder = artifact_get(artifact_key_of("object", unit->key), make_object, unit, err);

    unit->object = folder ? path_join(folder, OBJECT_NAME) : NULL;
    return folder != NULL;
}
