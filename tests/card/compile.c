/* The stand-in card's compiler: builds one operator of a project for the simulator, and prints what
 * the stand-in needs to call it, as JSON. A compile error is printed as a compiler would. */
#include "simulator/driver/program.h"
#include "workspace/project.h"

#include <stdio.h>

struct built {
    const char *name;
    const char *schema;
    const char *kernel_library;
    const char *host_library;
};

static const struct field built_fields[] = {
    FIELD(struct built, name, STRING, NULL),
    FIELD(struct built, schema, STRING, NULL),
    FIELD(struct built, kernel_library, STRING, NULL),
    FIELD(struct built, host_library, STRING, NULL),
};
static const struct record_type built_type = RECORD_TYPE(struct built, built_fields);

static bool compile(const char *root, const struct op *op, GError **err)
{
    g_autoptr(Toolchain) toolchain = toolchain_open(NULL, err);
    struct build_request request = {.recipe = &op->recipe, .root = root, .jobs = 2};
    g_autoptr(Program) program = toolchain ? program_build(toolchain, &request, err) : NULL;

    if (!program)
        return false;

    struct built built = {op->recipe.name, op->schema.text, program->libraries[SIDE_KERNEL],
                          program->libraries[SIDE_HOST]};
    cJSON *json = record_to_json(&built_type, &built);
    char *text = cJSON_PrintUnformatted(json);

    (void)puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
    return true;
}

int main(int argc, char **argv)
{
    struct project project = {0};
    struct op op = {0};
    g_autoptr(GError) err = NULL;

    if (argc < 3) {
        (void)fputs("usage: standin-compile ROOT OPERATOR [KERNEL_DEFINE]...\n", stderr);
        return STATUS_BAD_INPUT;
    }
    if (project_open(&project, &op, argv[1], argv[2], &err) && op_check_callable(&op, &err)) {
        for (int i = 3; i < argc; i++)
            strings_add(&op.recipe.kernel.defines, argv[i]);
        (void)compile(project.root, &op, &err);
    }
    op_clear(&op);
    project_clear(&project);
    if (!err)
        return STATUS_OK;

    struct location at = error_location(err);

    (void)fprintf(stderr, "%s/%s:%d:1: error: %s\n", argv[1], at.file ? at.file : argv[2], at.line,
                  err->message);
    return STATUS_REJECTED;
}
