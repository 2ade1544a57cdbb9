#include "card/install/vendor_project.h"

#include "base/files.h"
#include "base/paths.h"
#include "card/install/far_build.h"
#include "workspace/encoding.h"
#include "workspace/file_kinds.h"
#include "workspace/outline.h"

#include <string.h>

#define PRESETS_FILE "CMakePresets.json"

/* After SOC_TO_SHORT_SOC_MAP in CANN's opdesc_parser.py. A plain Ascend910B is of the first
 * generation. */
static const struct {
    const char *soc_pattern;
    const char *name;
} compute_units[] = {
    {"^Ascend910B\\d", "ascend910b"},   {"^Ascend910_93", "ascend910_93"},
    {"^Ascend910[A-Z]+$", "ascend910"}, {"^Ascend310P", "ascend310p"},
    {"^Ascend310B", "ascend310b"},      {"^Ascend950", "ascend950"},
};

char *vendor_step(const struct installation *installation, const char *aim,
                  const char *const *arguments, GError **err)
{
    g_autofree char *script = NULL;

    return g_file_get_contents(paths_data("card/vendor_package.bash"), &script, NULL, err)
               ? far_step(installation, aim, script, arguments, err)
               : NULL;
}

static bool mentions(const char *root, const GArray *paths, const char *compute_unit)
{
    EACH (const char *, path, paths) {
        g_autofree char *code = code_read(path_join(root, *path));

        if (code_match(code, internf("((?i:\"%s\")|\\b%s\\b)", compute_unit, compute_unit)))
            return true;
    }
    return false;
}

/* Spares a build that would make no kernel. Where the source leaves doubt, the package tells. */
static bool check_configured(const struct installation *installation, const struct op *op,
                             const char *compute_unit, GError **err)
{
    const char *root = installation->origin;
    const struct location at = op->schema.at;
    g_autofree char *code = at.file ? code_read(path_join(root, at.file)) : g_strdup("");
    g_autoptr(GArray) named = code_matches(code, "\\bAddConfig\\s*\\(\\s*\"(\\w+)\"");

    return !LENGTH(named) || mentions(root, op->recipe.host.sources, compute_unit) ||
           mentions(root, op->recipe.host.headers, compute_unit) ||
           fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                   "%s is configured for %s, so CANN would build no kernel for this card, an %s. "
                   "Add AICore().AddConfig(\"%s\") to its OpDef",
                   op->recipe.name, strings_join(named, ", "), installation->card->facts.soc,
                   compute_unit);
}

const char *vendor_compute_unit(const struct installation *installation, const struct op *op,
                                GError **err)
{
    const char *soc = installation->card->facts.soc;

    for (size_t i = 0; i < G_N_ELEMENTS(compute_units); i++)
        if (g_regex_match_simple(compute_units[i].soc_pattern, soc, G_REGEX_CASELESS, 0))
            return check_configured(installation, op, compute_units[i].name, err)
                       ? compute_units[i].name
                       : NULL;
    (void)fail(err, STATUS_ENVIRONMENT,
               "optim does not know how to build a msopgen operator for an %s. Measure it with "
               "your own commands and --backend command",
               soc);
    return NULL;
}

static bool has_file(const struct installation *installation, const struct op *op, const char *name)
{
    return strings_contain(installation->files, path_join(op->recipe.folder, name));
}

/* Why msopgen's build files would not build the operator as it is meant; or NULL. */
static const char *scaffold_obstacle(const struct installation *installation, const struct op *op)
{
    static const char *const own_files[] = {"CMakeLists.txt", HOST_FOLDER "/CMakeLists.txt",
                                            KERNEL_FOLDER "/CMakeLists.txt"};

    for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++)
        if (has_file(installation, op, own_files[i]))
            return internf("%s belongs to a larger build",
                           path_join(op->recipe.folder, own_files[i]));
    if (LENGTH(op->recipe.host.defines) || LENGTH(op->recipe.kernel.defines))
        return "msopgen's would not pass on its `defines`";
    return NULL;
}

static bool scaffold(struct installation *installation, const struct op *op, GError **err)
{
    const char *obstacle = scaffold_obstacle(installation, op);
    const char *const arguments[] = {"scaffold", path_join(installation->tree, op->recipe.folder),
                                     op->recipe.name, installation->card->facts.soc, NULL};

    if (obstacle)
        return fail(err, STATUS_BAD_INPUT,
                    "%s has no build.sh of its own, and %s. Say in " CONFIG_FILE " how it is built "
                    "for a card: the command as `npu: build:`, and the .run file that it makes as "
                    "`npu: wheel:`",
                    op->recipe.name, obstacle);
    g_autofree char *printed = vendor_step(
        installation, internf("make a project for %s, which has no build.sh", op->recipe.name),
        arguments, err);

    if (!printed)
        return false;
    strings_add_once(&installation->files, path_join(op->recipe.folder, "build.sh"));
    strings_add_once(&installation->files, path_join(op->recipe.folder, PRESETS_FILE));
    strings_sort(installation->files);
    return true;
}

/* In this form, since build.sh reads the file with a script of its own that knows no other. */
static void set_variable(cJSON *variables, const char *name, const char *type, const char *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(variables, name);
    cJSON *variable = cJSON_AddObjectToObject(variables, name);

    cJSON_AddStringToObject(variable, "type", type);
    cJSON_AddStringToObject(variable, "value", value);
}

/* aclnn needs the kernels as binaries, for the machine that builds them, and in an installer. */
static void set_variables(cJSON *presets, const char *compute_unit, const char *cann_home)
{
    cJSON *preset;

    cJSON_ArrayForEach(preset, cJSON_GetObjectItemCaseSensitive(presets, "configurePresets"))
    {
        cJSON *variables = cJSON_GetObjectItemCaseSensitive(preset, "cacheVariables");

        if (!cJSON_IsObject(variables))
            continue;
        set_variable(variables, "ASCEND_COMPUTE_UNIT", "STRING", compute_unit);
        set_variable(variables, "ASCEND_CANN_PACKAGE_PATH", "PATH", cann_home);
        set_variable(variables, "ENABLE_BINARY_PACKAGE", "BOOL", "True");
        set_variable(variables, "ENABLE_CROSS_COMPILE", "BOOL", "False");
        set_variable(variables, "ASCEND_PACK_SHARED_LIBRARY", "BOOL", "False");
    }
}

/* `near` is a copy of the project's file `name`. */
static bool rewrite_presets(const char *near, const char *name, const char *compute_unit,
                            const char *cann_home, GError **err)
{
    g_autoptr(GBytes) content = file_read(near, err);
    g_autoptr(GString) text = content ? encoding_decode(content) : NULL;
    const char *end = NULL;
    g_autoptr(cJSON) presets = text ? cJSON_ParseWithOpts(text->str, &end, true) : NULL;

    if (!text)
        return false;
    if (!presets)
        return fail_at(err, STATUS_BAD_INPUT, name, end ? line_number(text->str, end) : 0,
                       "this is not valid JSON, so optim cannot set the card's chip in it");
    set_variables(presets, compute_unit, cann_home);
    char *printed = cJSON_Print(presets);
    bool is_written = file_write_text(near, printed, err);

    cJSON_free(printed);
    return is_written;
}

static bool set_presets(const struct installation *installation, const char *name,
                        const char *compute_unit, GError **err)
{
    static const char ask[] = "printf %s \"${ASCEND_HOME_PATH:?is not set by set_env.sh}\"";
    struct link *link = installation->card->link;
    const char *far = path_join(installation->tree, name);
    g_autofree char *cann_home =
        far_step(installation, "find CANN", ask, (const char *const[]){NULL}, err);
    const char *folder = cann_home ? folder_temporary(err) : NULL;

    if (!folder)
        return false;
    const char *near = path_join(folder, PRESETS_FILE);
    bool is_set = link_get(link, far, near, err) &&
                  rewrite_presets(near, name, compute_unit, cann_home, err) &&
                  link_put(link, near, far, err);

    path_remove(folder);
    return is_set;
}

bool vendor_project_prepare(struct installation *installation, const struct op *op,
                            const char *compute_unit, GError **err)
{
    bool has_build =
        installation->card->config->npu.build || has_file(installation, op, "build.sh");

    return (has_build || scaffold(installation, op, err)) &&
           (!has_file(installation, op, PRESETS_FILE) ||
            set_presets(installation, path_join(op->recipe.folder, PRESETS_FILE), compute_unit,
                        err));
}
