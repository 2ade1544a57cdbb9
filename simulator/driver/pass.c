/* The command lines that preprocessing and compiling share. */
#include "simulator/driver/pass.h"

#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/stubs.h"

#define TEXT_NAME "generated.h"

static const char *our_header(const struct target *target, const char *name)
{
    return path_join(target->toolchain->include_dir, name);
}

struct pass pass_begin(const struct unit *unit, const struct toolchain *toolchain)
{
    struct pass pass = {unit, toolchain, NULL};

    words_add_all(&pass.command, toolchain->command);
    words_add_all(&pass.command, toolchain->flags[unit->target->side]);
    words_add_all(&pass.command, unit->target->flags);
    if (unit->target->holds_host_code) /* as the vendor's compiler has it for such a source */
        strings_add(&pass.command, "-D__NPU_DEVICE__");
    words_add(&pass.command, "-isystem", toolchain->include_dir, NULL);
    return pass;
}

void pass_clear(struct pass *pass)
{
    g_clear_pointer(&pass->command, g_array_unref);
}

void pass_add_path_maps(struct pass *pass)
{
    const char *fallback = pass->unit->target->fallback;

    strings_add(&pass->command, "-fmacro-prefix-map=" PROJECT_ALIAS "=");
    if (fallback)
        words_add(&pass->command, internf("-fmacro-prefix-map=%s=", fallback),
                  internf("-fdebug-prefix-map=%s=" PROJECT_ALIAS, fallback), NULL);
}

void pass_add_project(struct pass *pass)
{
    pass_add_path_maps(pass);
    EACH (const char *, define, pass->unit->target->defines)
        words_add(&pass->command, "-D", *define, NULL);
    EACH (struct place, folder, pass->unit->target->search_path)
        words_add(&pass->command, "-I", folder->spelling, NULL);
}

static bool make_text(const char *folder, const void *text, GError **err)
{
    return file_write_text(path_join(folder, TEXT_NAME), text, err);
}

/* Adds a file that holds `text`, after `option` if there is one. */
static bool add_text(struct pass *pass, const char *option, const char *text, GError **err)
{
    const char *folder = artifact_get(artifact_key_of("text", text), make_text, text, err);

    if (folder && option)
        strings_add(&pass->command, option);
    if (folder)
        strings_add(&pass->command, path_join(folder, TEXT_NAME));
    return folder != NULL;
}

bool pass_add_inputs(struct pass *pass, bool whole, GError **err)
{
    const struct unit *unit = pass->unit;
    const struct target *target = unit->target;

    words_add(&pass->command, "-x", "c++", NULL);
    if (whole && target->side == SIDE_KERNEL && !target->epilogue && !unit_is_mixed(unit))
        strings_add(&pass->command, "-DOPTIM_HAS_STUBS");
    if (target->side == SIDE_KERNEL)
        words_add(&pass->command, "-include", our_header(target, "optim/stub.h"), NULL);
    if (whole && unit->traits.is_large)
        strings_add(&pass->command, "-DOPTIM_LARGE_KERNEL");
    if (target->preamble && !add_text(pass, "-include", target->preamble, err))
        return false;
    if (!whole || target->side == SIDE_HOST || (unit->traits.launches && !target->epilogue)) {
        strings_add(&pass->command, unit_place(unit).spelling);
        return true;
    }
    words_add(&pass->command, "-include", unit_place(unit).spelling, NULL);
    if (target->epilogue)
        return add_text(pass, NULL, target->epilogue, err);
    strings_add(&pass->command, path_join(unit->stubs, STUBS_SOURCE));
    return true;
}

bool pass_run(const struct pass *pass, struct process_result *result, GError **err)
{
    const struct target *target = pass->unit->target;
    const struct build_request *request = target->request;
    struct attempt attempt = {pass->toolchain,          target->side,       request->root,
                              target->fallback,         pass->unit->source, pass->command,
                              unit_is_mixed(pass->unit)};

    return tool_run(pass->command, request->root, request->timeout_s, result, err) &&
           (result->exit_code == 0 || fail_compile(&attempt, result->errors->str, err));
}

bool pass_preprocess(const struct unit *unit, const struct toolchain *toolchain, enum extent extent,
                     struct process_result *result, GError **err)
{
    g_auto(Pass) pass = pass_begin(unit, toolchain);
    bool whole = extent == EXTENT_WHOLE;

    pass_add_project(&pass);
    words_add(&pass.command, "-E", "-D__global__=" ENTRY_MARKER,
              extent == EXTENT_OWN ? "-imacros" : "-include",
              our_header(unit->target, unit->target->prelude), NULL);
    if (whole)
        words_add(&pass.command, "-U__SANITIZE_THREAD__", "-include",
                  our_header(unit->target, "optim/launch_syntax.h"), NULL);
    if (!pass_add_inputs(&pass, whole, err) || !pass_run(&pass, result, err))
        return false;
    return result->out->len < PROCESS_OUTPUT_LIMIT ||
           fail_at(err, STATUS_BAD_INPUT, unit->source, 0, "the source and its headers exceed %s",
                   text_bytes(PROCESS_OUTPUT_LIMIT));
}
