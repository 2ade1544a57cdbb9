/* Puts together what is known about one operator: its names, recipe, schema and test files. */
#include "workspace/project.h"

#include "base/files.h"
#include "workspace/design_file.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/loose_sources.h"
#include "workspace/op_folder.h"
#include "workspace/op_search.h"
#include "workspace/opdef.h"
#include "workspace/opdef_recipe.h"
#include "workspace/program_folder.h"

#include <string.h>

#define CASES_SUFFIX "_perf_cases.jsonl"
#define REFERENCE_SUFFIX "_reference.py"

/* Settings may stand under the operator's name, its schema's, its folder's or its kernel's. */
static const struct operator_settings *settings_of(const struct project *project, const char *name,
                                                   const char *schema,
                                                   const struct op_folder *folder)
{
    const char *kernel =
        folder->layout == LAYOUT_OPDEF && schema ? opdef_kernel(folder, schema) : NULL;
    const char *names[] = {name, schema, folder->name, kernel ? stem_of(kernel) : NULL};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (config_operator(&project->config, names[i]))
            return config_operator(&project->config, names[i]);
    return NULL;
}

/* Sets the name of the folder's operator that is meant, or NULL if it registers none. */
static bool choose_schema(const struct project *project, const struct op_folder *folder,
                          const GArray *registrations, const char **schema, GError **err)
{
    const struct operator_settings *settings = config_operator(&project->config, folder->name);

    if (*schema)
        return true;
    if (settings && settings->schema) {
        *schema = schema_name(settings->schema);
        if (!registrations_schema(registrations, *schema) &&
            !strings_contain(folder->operators, *schema))
            return fail_at(err, STATUS_BAD_INPUT, intern(CONFIG_FILE), settings->line,
                           "'%s' is given as the schema of %s, but no m.def in the project has "
                           "that name, and no OpDef in its folder",
                           *schema, folder->name);
    } else if (strings_contain(folder->operators, folder->name)) {
        *schema = folder->name;
    } else if (LENGTH(folder->operators) == 1) {
        *schema = *AT(folder->operators, const char *, 0);
    } else if (folder->operators) {
        return fail(err, STATUS_BAD_INPUT, "%s holds several operators; name one of %s",
                    folder->path, strings_join(folder->operators, ", "));
    }
    return true;
}

/* One name for each operator, however it was found, since runs and locks are filed under it. */
static const char *canonical_name(const struct project *project, const struct op_folder *folder,
                                  const char *schema)
{
    const struct operator_settings *settings = config_operator(&project->config, folder->name);
    bool stands_for_folder = settings && settings->schema ? schema_name(settings->schema) == schema
                                                          : LENGTH(folder->operators) <= 1;

    /* A msopgen project is often a whole checkout, in a folder whose name no branch could take. */
    if (folder->layout == LAYOUT_OPDEF && strpbrk(folder->name, " ~^:?*[\\"))
        stands_for_folder = false;
    if (!schema || stands_for_folder)
        return folder->name;

    const char *kernel = folder->layout == LAYOUT_OPDEF ? opdef_kernel(folder, schema) : NULL;

    return kernel ? stem_of(kernel) : schema;
}

static void read_schema(struct op *op, const struct op_folder *folder, const GArray *registrations)
{
    const struct registration *registration = registrations_schema(registrations, op->recipe.name);

    if (op->recipe.layout == LAYOUT_OPDEF) {
        if (!opdef_schema(&op->schema, folder, op->recipe.name, &op->uncallable))
            schema_clear(&op->schema);
    } else if (!registration) {
        (void)fail(&op->uncallable, STATUS_BAD_INPUT,
                   "%s is not registered with torch: no m.def(\"name(...) -> ...\") in the project "
                   "leads to a function in %s; add one to csrc/register.cpp, or name it in "
                   "optim.yaml as operators: {%s: {schema: NAME}}",
                   op->name, path_join(folder->path, HOST_FOLDER), op->name);
    } else if (!schema_parse(&op->schema, registration->schema, registration->at,
                             &op->uncallable)) {
        schema_clear(&op->schema);
    }
}

/* A test file may carry another of the operator's names. NULL if there is none. */
static const char *existing_test_file(const struct project *project, const struct op *op,
                                      const char *suffix)
{
    const char *names[] = {op->name, op->recipe.name,
                           op->recipe.layout == LAYOUT_OPDEF
                               ? stem_of(*AT(op->recipe.kernel.sources, const char *, 0))
                               : op->name};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = path_join(op->test_folder, internf("%s%s", names[i], suffix));

        if (g_file_test(path_join(project->root, path), G_FILE_TEST_EXISTS))
            return path;
    }
    return NULL;
}

static bool check_setting(const struct project *project, const struct operator_settings *settings,
                          const char *key, const char *path, GFileTest test, GError **err)
{
    if (path && !g_file_test(path_join(project->root, path), test))
        return fail_at(err, STATUS_BAD_INPUT, intern(CONFIG_FILE), settings->line,
                       "'%s' names %s, which is not there; paths start at the project root, %s",
                       key, path, project->root);
    return true;
}

static bool check_settings(const struct project *project, const struct operator_settings *settings,
                           GError **err)
{
    EACH (const char *, folder, settings->include_dirs)
        if (!check_setting(project, settings, "include_dirs", *folder, G_FILE_TEST_IS_DIR, err))
            return false;
    return check_setting(project, settings, "cases", settings->cases, G_FILE_TEST_IS_REGULAR,
                         err) &&
           check_setting(project, settings, "tests", settings->tests, G_FILE_TEST_IS_REGULAR,
                         err) &&
           check_setting(project, settings, "reference", settings->reference,
                         G_FILE_TEST_IS_REGULAR, err);
}

static bool is_operator_name(const struct project *project, const GArray *registrations,
                             const char *name)
{
    g_autoptr(GArray) folders = layout_operators_near(project->root);

    EACH (const char *, folder, folders)
        if (strcmp(name_of(*folder), name) == 0)
            return true;
    return registrations_schema(registrations, name) != NULL;
}

/* Settings for an unknown operator may serve another branch, but those under a slip for this one's
 * name would be lost in silence. */
static bool check_no_slip(const struct project *project, const struct op *op,
                          const GArray *registrations, GError **err)
{
    g_autoptr(GArray) own = NULL;

    strings_add(&own, op->name);
    EACH (const struct operator_settings, settings, project->config.operators)
        if (!g_strrstr(settings->name, op->name) && text_near_misses(settings->name, own) &&
            !is_operator_name(project, registrations, settings->name))
            return fail_at(err, STATUS_BAD_INPUT, intern(CONFIG_FILE), settings->line,
                           "there are settings for '%s', which is no operator; did you mean %s?",
                           settings->name, op->name);
    return true;
}

static void find_test_files(const struct project *project, struct op *op,
                            const struct operator_settings *settings)
{
    op->test_folder = path_join(op->recipe.folder, "test");
    op->cases_file = settings && settings->cases ? settings->cases
                                                 : existing_test_file(project, op, CASES_SUFFIX);
    if (!op->cases_file)
        op->cases_file = op_test_file(op, CASES_SUFFIX);
    op->binding = settings ? settings->binding : NULL;
    op->knobs = settings ? settings->knobs : NULL;
    op->tests_file = settings ? settings->tests : NULL;
    op->reference_file = settings && settings->reference
                             ? settings->reference
                             : existing_test_file(project, op, REFERENCE_SUFFIX);
}

static bool describe(const struct project *project, struct op *op, const struct op_folder *folder,
                     const GArray *registrations, const char *schema, GError **err)
{
    if (!choose_schema(project, folder, registrations, &schema, err))
        return false;
    op->name = canonical_name(project, folder, schema);

    const struct operator_settings *settings = settings_of(project, op->name, schema, folder);
    struct recipe_inputs inputs = {folder, registrations, schema ? schema : op->name, settings,
                                   project->root};

    if (!(settings ? check_settings(project, settings, err)
                   : check_no_slip(project, op, registrations, err)) ||
        !op_folder_recipe(&inputs, &op->recipe, err))
        return false;
    read_schema(op, folder, registrations);
    find_test_files(project, op, settings);
    design_file_read(&op->design, project->root, folder->path);
    return true;
}

static bool open_program(struct project *project, struct op *op,
                         const struct program_choice *choice, GError **err)
{
    project->root = choice->root;
    op->name = choice->name;
    if (!config_load(&project->config, choice->root, err))
        return false;

    const struct operator_settings *settings = config_operator(&project->config, op->name);
    g_auto(ProgramSetup) setup = {0};

    if (!(settings ? check_settings(project, settings, err)
                   : check_no_slip(project, op, NULL, err)) ||
        !program_recipe(choice, settings, &op->recipe, &setup, err) ||
        !program_plan_read(&op->plan, choice, settings, &setup, err))
        return false;
    find_test_files(project, op, NULL);
    design_file_read(&op->design, project->root, choice->folder);
    (void)fail(&op->uncallable, STATUS_BAD_INPUT,
               "%s is a stand-alone program, and optim changes only operators, which it can call "
               "with cases of its own; use `optim verify`, `bench`, `profile` or `review` on it",
               op->name);
    return true;
}

bool project_open(struct project *project, struct op *op, const char *start, const char *name,
                  GError **err)
{
    struct op_choice choice = {0};
    struct program_choice program;
    struct op_folder folder;
    g_autoptr(GError) no_operator = NULL;
    const char *path = strchr(name, '/') ? layout_real_path(path_join(start, name)) : NULL;

    *project = (struct project){0};
    *op = (struct op){0};
    /* A search by name would walk the whole project for nothing. */
    if (path && !layout_operator_around(path) && program_search(&program, path))
        return open_program(project, op, &program, err);
    bool is_operator = op_search(&choice, start, name, &no_operator);

    if ((!is_operator || program_is_main_file(path_join(start, name))) &&
        program_search(&program, path_join(start, name)))
        return open_program(project, op, &program, err);
    if (!is_operator) {
        g_propagate_error(err, g_steal_pointer(&no_operator));
        return false;
    }
    project->root = choice.root;
    if (!config_load(&project->config, choice.root, err))
        return false;

    g_auto(Registry) registry = {0};
    op_folder_read(&folder, choice.root, choice.folder, &registry);
    if (choice.file && LENGTH(folder.operators) > 1)
        choice.schema = op_folder_operator_of(&folder, registry.registrations, choice.file);
    bool described = describe(project, op, &folder, registry.registrations, choice.schema, err);
    op_folder_clear(&folder);
    return described;
}

bool project_open_source(struct project *project, struct op *op, const char *start,
                         const char *name, GError **err)
{
    g_autoptr(GError) refusal = NULL;

    if (project_open(project, op, start, name, &refusal))
        return true;
    const char *path = *name ? layout_real_path(path_join(start, name)) : NULL;
    g_autoptr(GArray) sources = path ? loose_sources_at(path) : NULL;

    if (!sources || error_location(refusal).file == intern(CONFIG_FILE)) {
        g_propagate_error(err, g_steal_pointer(&refusal));
        return false;
    }
    const char *folder = path_is_file(path) ? path_parent(path) : path;

    op_clear(op);
    project_clear(project);
    project->root = layout_root_of(folder);
    *op = (struct op){.name = path == folder ? intern(name_of(path)) : stem_of(path),
                      .is_source_only = true};
    if (!config_load(&project->config, project->root, err))
        return false;
    loose_sources_recipe(project->root, folder, sources,
                         config_operator(&project->config, op->name), &op->recipe);
    op->recipe.name = op->name;
    find_test_files(project, op, NULL);
    design_file_read(&op->design, project->root, op->recipe.folder);
    return !fail(&op->uncallable, STATUS_UNSUPPORTED,
                 "%s is not one whole operator or program, so optim can read it but not run it",
                 op->name);
}

void project_clear(struct project *project)
{
    config_clear(&project->config);
    *project = (struct project){0};
}

void op_clear(struct op *op)
{
    record_clear(&recipe_type, &op->recipe);
    record_clear(&design_notes_type, &op->design);
    schema_clear(&op->schema);
    program_plan_clear(&op->plan);
    g_clear_error(&op->uncallable);
    *op = (struct op){0};
}

bool op_recipe_in(const struct project *project, const struct op *op, const char *tree,
                  struct recipe *recipe, GError **err)
{
    g_autofree char *root = g_canonicalize_filename(tree, NULL);
    g_auto(Registry) registry = {0};
    struct op_folder folder;

    if (op->recipe.layout == LAYOUT_PROGRAM) { /* never changed, and so never copied */
        record_copy(&recipe_type, recipe, &op->recipe);
        return true;
    }
    op_folder_read(&folder, intern(root), op->recipe.folder, &registry);
    folder.name = intern(name_of(path_join(project->root, folder.path))); /* not the copy's */

    struct recipe_inputs inputs = {&folder, registry.registrations, op->recipe.name,
                                   settings_of(project, op->name, op->recipe.name, &folder),
                                   project->root};
    bool found = op_folder_recipe(&inputs, recipe, err);

    op_folder_clear(&folder);
    return found;
}

bool op_check_callable(const struct op *op, GError **err)
{
    if (op->uncallable)
        g_propagate_error(err, g_error_copy(op->uncallable));
    return !op->uncallable;
}

const char *op_test_file(const struct op *op, const char *suffix)
{
    return path_join(op->test_folder, internf("%s%s", op->name, suffix));
}
