/* The command lines of a build: preprocess, precompile and compile. */
#include "simulator/driver/steps.h"

#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/launch_syntax.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/stubs.h"

#define PRELUDE_NAME "prelude.h"
#define TEXT_NAME "generated.h"
#define TRAITS_NAME "traits.json"

/* One run of one compiler for a unit. */
struct pass {
    const struct unit *unit;
    const struct toolchain *toolchain;
    GArray *command;
};

static void pass_clear(struct pass *pass)
{
    g_clear_pointer(&pass->command, g_array_unref);
}
typedef struct pass Pass;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

static bool is_mixed(const struct unit *unit)
{
    return unit->traits.launches || unit->target->holds_host_code;
}

static const char *our_header(const struct target *target, const char *name)
{
    return path_join(target->toolchain->include_dir, name);
}

struct place unit_place(const struct unit *unit)
{
    struct place root = {unit->target->request->root, PROJECT_ALIAS, "project"};

    return place_below(&root, unit->source);
}

/* The compiler with the target's flags, knowing nothing of the project. */
static struct pass pass_begin(const struct unit *unit, const struct toolchain *toolchain)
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

static void add_path_maps(struct pass *pass)
{
    const char *fallback = pass->unit->target->fallback;

    strings_add(&pass->command, "-fmacro-prefix-map=" PROJECT_ALIAS "=");
    if (fallback)
        words_add(&pass->command, internf("-fmacro-prefix-map=%s=", fallback),
                  internf("-fdebug-prefix-map=%s=" PROJECT_ALIAS, fallback), NULL);
}

static void add_project(struct pass *pass)
{
    add_path_maps(pass);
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

/* All that follows the prelude. Unless `whole`, it ends with the source. */
static bool add_inputs(struct pass *pass, bool whole, GError **err)
{
    const struct unit *unit = pass->unit;
    const struct target *target = unit->target;

    words_add(&pass->command, "-x", "c++", NULL);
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

static bool pass_run(const struct pass *pass, struct process_result *result, GError **err)
{
    const struct target *target = pass->unit->target;
    const struct build_request *request = target->request;
    struct attempt attempt = {pass->toolchain,     target->side,       request->root,
                              target->fallback,    pass->unit->source, pass->command,
                              is_mixed(pass->unit)};

    return tool_run(pass->command, request->root, request->timeout_s, result, err) &&
           (result->exit_code == 0 || fail_compile(&attempt, result->errors->str, err));
}

static bool preprocess(const struct unit *unit, const struct toolchain *toolchain, bool whole,
                       struct process_result *result, GError **err)
{
    g_auto(Pass) pass = pass_begin(unit, toolchain);

    add_project(&pass);
    words_add(&pass.command, "-E", "-D__global__=" ENTRY_MARKER, "-include",
              our_header(unit->target, unit->target->prelude), NULL);
    if (whole)
        words_add(&pass.command, "-U__SANITIZE_THREAD__", "-include",
                  our_header(unit->target, "optim/launch_syntax.h"), NULL);
    if (!add_inputs(&pass, whole, err) || !pass_run(&pass, result, err))
        return false;
    return result->out->len < PROCESS_OUTPUT_LIMIT ||
           fail_at(err, STATUS_BAD_INPUT, unit->source, 0, "the source and its headers exceed %s",
                   text_bytes(PROCESS_OUTPUT_LIMIT));
}

static const char *compute_key(const struct unit *unit, GError **err)
{
    const struct target *target = unit->target;
    struct place source = unit_place(unit);
    const char *content = includes_digest(target->toolchain, &source, target->search_path, NULL);
    g_auto(ProcessResult) result = {0};
    g_autoptr(GArray) facts = NULL;

    if (!content && !preprocess(unit, target->toolchain, false, &result, err))
        return NULL;
    words_add(&facts, target->toolchain->identity, target->side == SIDE_KERNEL ? "kernel" : "host",
              target->prelude, strings_join(target->flags, " "),
              artifact_key_of("preamble", target->preamble),
              artifact_key_of("epilogue", target->epilogue), unit->registers ? "weak" : "strong",
              target->holds_host_code ? "mixed" : "plain",
              content ? content : digest_bytes(result.out->str, result.out->len), NULL);
    words_add_all(&facts, target->defines);
    return artifact_key(facts);
}

bool step_key(struct unit *unit, GError **err)
{
    if (!path_is_file(unit_place(unit).path))
        return fail_at(err, STATUS_BAD_INPUT, unit->source, 0, "this source file does not exist");
    unit->key = compute_key(unit, err);
    return unit->key != NULL;
}

/* An edit during the compiler's run would leave the new code in the cache under the old key. */
static bool check_unchanged(const struct unit *unit, GError **err)
{
    const char *key = compute_key(unit, err);

    return key && (key == unit->key ||
                   fail_at(err, STATUS_ENVIRONMENT, unit->source, 0,
                           "this file or a header changed while it was compiled; run again"));
}

bool step_preprocess(const struct unit *unit, struct process_result *result, GError **err)
{
    return preprocess(unit, unit->target->toolchain, false, result, err) &&
           check_unchanged(unit, err);
}

static bool make_stubs(const char *folder, const void *context, GError **err)
{
    const struct unit *unit = context;
    g_auto(ProcessResult) result = {0};

    if (!step_preprocess(unit, &result, err))
        return false;

    struct traits traits = traits_of(result.out->str, unit->target->fallback);
    GArray *entries = entries_find(result.out->str, unit->target->fallback);
    bool written = stubs_write(folder, entries, err) &&
                   record_save(&traits_type, &traits, path_join(folder, TRAITS_NAME), err);
    record_list_free(&entry_type, &entries);
    return written;
}

bool step_stubs(struct unit *unit, GError **err)
{
    unit->stubs = artifact_get(artifact_key_of("stubs", unit->key), make_stubs, unit, err);
    return unit->stubs &&
           record_load(&traits_type, &unit->traits, path_join(unit->stubs, TRAITS_NAME), err);
}

/* g++ reads the prelude itself when a project's macro rules its precompiled form out. clang++
 * would look for it in the draft's folder for ever, so it is given the real header. */
static bool make_prelude(const char *folder, const void *context, GError **err)
{
    const struct pass *user = context;
    const struct target *target = user->unit->target;
    const char *prelude = path_join(folder, PRELUDE_NAME);
    g_auto(Pass) pass = pass_begin(user->unit, user->toolchain);

    words_add(&pass.command, "-o", internf("%s.gch", prelude), "-x", "c++-header", NULL);
    if (pass.toolchain->is_clang)
        words_add(&pass.command, "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates",
                  our_header(target, target->prelude), NULL);
    else
        strings_add(&pass.command, prelude);
    return file_write_text(prelude, internf("#include <%s>\n", target->prelude), err) &&
           tool_check(pass.command, target->request->timeout_s, NULL, err);
}

static bool add_precompiled_prelude(struct pass *pass, GError **err)
{
    const struct target *target = pass->unit->target;
    const char *inputs = internf("%s %d %s", pass->toolchain->identity, target->side,
                                 strings_join(target->flags, " "));
    const char *folder =
        artifact_get(artifact_key_of(target->prelude, inputs), make_prelude, pass, err);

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

    if (!preprocess(pass->unit, pass->toolchain, true, &result, err))
        return false;

    if (pass->unit->target->never_launches)
        launches_erase(result.out->str);
    else
        words_add(&pass->command, "-fvisibility=default", "-fno-semantic-interposition", NULL);

    g_autofree char *rewritten = launch_syntax_rewrite(result.out->str);
    add_path_maps(pass);
    words_add(&pass->command, "-fexceptions", "-D" ENTRY_MARKER "=", "-x", "c++", path, NULL);
    return file_write_text(path, rewritten ? rewritten : result.out->str, err);
}

static bool compile(const struct unit *unit, const struct toolchain *toolchain, const char *folder,
                    GError **err)
{
    const char *rewritten = path_join(folder, "rewritten.cpp");
    g_auto(Pass) pass = pass_begin(unit, toolchain);
    g_auto(ProcessResult) result = {0};
    bool ready;

    words_add(&pass.command, "-c", "-o", path_join(folder, OBJECT_NAME), NULL);
    if (unit->target->side == SIDE_KERNEL && !unit->traits.is_large)
        words_add_all(&pass.command, toolchain->flatten_flags);
    if (is_mixed(unit)) {
        ready = add_rewritten(&pass, rewritten, err);
    } else {
        add_project(&pass);
        ready = add_precompiled_prelude(&pass, err) && add_inputs(&pass, true, err);
    }

    bool compiled = ready && pass_run(&pass, &result, err);
    path_remove(rewritten);
    return compiled;
}

/* The second compiler is nearer to the vendor's, so its complaint counts unless it is about the
 * same line. */
static bool compile_with_either(const struct unit *unit, const char *folder, GError **err)
{
    g_autoptr(GError) first = NULL;
    g_autoptr(GError) second = NULL;

    if (compile(unit, unit->target->toolchain, folder, &first))
        return true;

    const struct toolchain *other =
        error_status(first) == STATUS_BAD_INPUT ? toolchain_second(unit->target->toolchain) : NULL;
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

    return compile_with_either(unit, folder, err) && check_unchanged(unit, err) &&
           (!unit->registers || weaken(unit, path_join(folder, OBJECT_NAME), err));
}

bool step_object(struct unit *unit, GError **err)
{
    const char *folder = artifact_get(artifact_key_of("object", unit->key), make_object, unit, err);

    unit->object = folder ? path_join(folder, OBJECT_NAME) : NULL;
    return folder != NULL;
}
