/* Hands a build to the part of the driver that knows the operator's layout. */
#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/program.h"

static const struct builder {
    bool (*build)(struct program *program, const struct build_request *request, GError **err);
    bool has_host_sources;
} builders[LAYOUT_COUNT] = {
    [LAYOUT_TORCH] = {torch_build, true},
    [LAYOUT_OPDEF] = {opdef_build, true},
    [LAYOUT_PROGRAM] = {standalone_build, false},
};

void program_keep(struct program *program, const struct target *target)
{
    program->keys[target->side] = target->key;
    program->libraries[target->side] = path_join(target->folder, LIBRARY_NAME);
}

static bool build(struct program *program, const struct build_request *request, GError **err)
{
    const struct recipe *recipe = request->recipe;
    const struct builder *builder = &builders[recipe->layout];

    if (builder->has_host_sources &&
        (!LENGTH(recipe->kernel.sources) || !LENGTH(recipe->host.sources)))
        return fail(err, STATUS_BAD_INPUT, "%s needs a source file in both op_host and op_kernel",
                    recipe->name);
    return builder->build(program, request, err);
}

static struct program *make(struct toolchain *toolchain, const struct build_request *request,
                            bool is_host_only, GError **err)
{
    g_autoptr(Program) program = g_new0(struct program, 1);

    program->is_host_only = is_host_only;
    program->toolchain = toolchain_share(toolchain);
    program->layout = request->recipe->layout;
    program->name = request->recipe->name;
    program->auto_sync_off = request->recipe->auto_sync_off;
    program->lines = code_lines_new();
    return build(program, request, err) ? g_steal_pointer(&program) : NULL;
}

struct program *program_build(struct toolchain *toolchain, const struct build_request *request,
                              GError **err)
{
    return make(toolchain, request, false, err);
}

struct program *program_build_host(struct toolchain *toolchain, const struct build_request *request,
                                   GError **err)
{
    return make(toolchain, request, true, err);
}

const char *program_digest(const struct program *program)
{
    g_autoptr(GArray) facts = NULL;

    words_add(&facts, layout_names[program->layout], program->name,
              internf("%d %d", program->auto_sync_off, program->is_host_only),
              program->variants ? variants_digest(program->variants) : "", NULL);
    for (int side = 0; side < SIDE_COUNT; side++)
        strings_add(&facts, program->keys[side] ? program->keys[side] : "");
    return artifact_key(facts);
}

void program_free(struct program *program)
{
    if (!program)
        return;
    variants_free(program->variants);
    code_lines_free(program->lines);
    toolchain_free(program->toolchain);
    g_free(program);
}
