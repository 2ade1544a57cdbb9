/* optim example */
#include "base/files.h"
#include "base/paths.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/repository.h"
#include "workspace/tree.h"

static GArray *list_operators(const char *project)
{
    GArray *operators = layout_operators_near(project);

    EACH (const char *, path, operators)
        *path = intern(name_of(*path));
    strings_sort(operators);
    return operators;
}

bool command_example(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    const char *folder = command_path(options, options->operand);
    g_autoptr(GArray) present = folder_list(folder);
    g_autoptr(GArray) operators = list_operators(paths_data("examples"));
    g_auto(Document) document = {0};

    (void)status;
    if (present->len > 0 || path_is_file(folder))
        return fail(err, STATUS_BAD_INPUT, "%s is in use. Name a new or an empty folder",
                    options->operand);
    if (!tree_copy_shipped(paths_data("examples"), folder, err) ||
        !repository_create(folder, "Add the sample operators\n", err))
        return false;
    json_add_string(json, "folder", options->operand);
    json_add_strings(json, "operators", operators);
    add_paragraph(&document, SAY("example.written", WITH("folder", "%s", options->operand),
                                 WITH("operators", "%s", strings_join(operators, ", "))));
    add_code(&document, "sh",
             internf("cd %s\noptim run %s", say_argument(options->operand),
                     *AT(operators, const char *, 0)));
    if (!options->json)
        command_print(&document, command_language(options, NULL));
    return true;
}
