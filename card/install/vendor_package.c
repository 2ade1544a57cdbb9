/* The msopgen layout: a .run installer, run into a private folder and held to what it contains.
 *
 * CANN looks for an operator in this package first, but goes on to shared ones and to its own. So
 * the package must be seen to have the operator's interface, its tiling and its kernels. */
#include "base/files.h"
#include "card/install/far_build.h"
#include "card/install/vendor_project.h"
#include "workspace/file_kinds.h"
#include "workspace/outline.h"

#include <string.h>

#define UNPACKED_FOLDER "unpacked"
#define INSTALL_FOLDER "opp"
#define VENDOR_PATTERN "^(vendors/[^/]+)/"

/* A binary of a package. */
struct packed_file {
    const char *path; /* "vendors/customize/op_api/lib/libcust_opapi.so" */
    const char *digest;
};

typedef struct package {
    const char *installer; /* far */
    GArray *built;         /* struct packed_file: what the installer contains */
    GArray *installed;     /* struct packed_file */
} Package;

static void package_clear(struct package *package)
{
    g_clear_pointer(&package->built, g_array_unref);
    g_clear_pointer(&package->installed, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Package, package_clear)

/* The script takes a CMake target, and no chip. */
static const char *build(const struct installation *installation, const struct op *op, GError **err)
{
    const struct build_plan plan = {op->recipe.folder, "bash build.sh", "build_out/*.run"};
    g_autoptr(GArray) products = far_build(installation, plan, err);

    if (!products)
        return NULL;
    const char *const *paths = array_begin(products);

    if (products->len == 1 && g_str_has_suffix(paths[0], ".run"))
        return paths[0];
    (void)fail(err, STATUS_BAD_INPUT,
               "the build wrote %s%s, but optim needs just one .run installer. Name it as `npu: "
               "wheel:` in " CONFIG_FILE,
               path_below(installation->tree, paths[0]), products->len > 1 ? " and more" : "");
    return NULL;
}

/* Runs the step of the script that fills `folder`, and reads the list that it prints. */
static bool open_into(const struct installation *installation, const char *installer,
                      const char *step, const char *folder, GArray **files, GError **err)
{
    g_autofree char *listing =
        vendor_step(installation, internf("install %s", name_of(installer)),
                    (const char *const[]){step, installer, folder, NULL}, err);
    g_auto(GStrv) lines = g_strsplit(listing ? listing : "", "\n", -1);

    for (char **line = lines; *line; line++) {
        const char *path = strstr(*line, "/vendors/");

        if (path)
            APPEND(files, (&(struct packed_file){
                              intern(path + 1), internf("%.*s", (int)strcspn(*line, " "), *line)}));
    }
    return listing != NULL;
}

static const char *installed_digest(const struct package *package, const char *path)
{
    EACH (const struct packed_file, file, package->installed)
        if (file->path == path)
            return file->digest;
    return NULL;
}

/* One kind of the files that make the operator. */
struct part {
    const char *pattern; /* of its paths below the vendor's folder */
    const char *words;
    const char *advice;
};

/* Adds the part's files to the libraries, and sets `*vendor` to the folder that has them. None
 * counts as mapped: torch_npu opens the namesakes of every shared package too, so
 * optim_card/aclnn.py checks which file its functions are from instead. */
static bool prove(struct installation *installation, const struct package *package,
                  struct part part, const char **vendor, GError **err)
{
    const char *root = path_join(installation->folder, INSTALL_FOLDER);
    const char *pattern = internf(VENDOR_PATTERN "%s$", part.pattern);
    guint before = LENGTH(installation->libraries);

    EACH (const struct packed_file, file, package->built) {
        const char *folder = code_match(file->path, pattern);
        const char *digest = folder ? installed_digest(package, file->path) : NULL;

        if (!folder || (*vendor && path_join(root, folder) != *vendor))
            continue;
        if (digest != file->digest)
            return fail(err, STATUS_ENVIRONMENT,
                        "%s reported success, but did not install what was built: %s has the hash "
                        "%.12s in it, and %s. Nothing was measured",
                        name_of(package->installer), file->path, file->digest,
                        digest ? internf("%.12s as installed", digest) : "was not installed");
        *vendor = path_join(root, folder);
        APPEND(&installation->libraries,
               (&(struct built_library){path_join(root, file->path), file->digest, false}));
    }
    return LENGTH(installation->libraries) > before ||
           fail(err, STATUS_BAD_INPUT, "the build wrote %s, but that holds no %s. %s",
                name_of(package->installer), part.words, part.advice);
}

/* Yields the far folder of the vendor. */
static const char *prove_all(struct installation *installation, const struct package *package,
                             const char *type, const char *compute_unit, GError **err)
{
    const struct part parts[] = {
        {internf("op_impl/ai_core/tbe/kernel/%s/(?:.*/)?%s_[^/]*\\.o", compute_unit, type),
         internf("kernel of %s for %s", type, compute_unit),
         internf("See that the OpDef has AICore().AddConfig(\"%s\"), and that the build makes "
                 "this operator's binaries for that chip",
                 compute_unit)},
        {"op_impl/ai_core/tbe/op_tiling/.*\\.so", "tiling library",
         "See that the build compiles " HOST_FOLDER},
        {"op_api/lib/libcust_opapi\\.so", "libcust_opapi.so",
         "optim calls the operator through aclnn, so the build has to generate that interface"},
    };
    const char *vendor = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!prove(installation, package, parts[i], &vendor, err))
            return NULL;
    return vendor;
}

/* Other private packages, such as the user's own install of this operator, are left out. */
static bool activate(struct installation *installation, const char *vendor, GError **err)
{
    g_autofree char *script = g_shell_quote(path_join(vendor, "bin/set_env.bash"));

    installation->activation = internf("unset ASCEND_CUSTOM_OPP_PATH; source %s", script);
    g_autofree char *first =
        far_step(installation, "activate the installed package",
                 internf("%s >&2 && printf %%s \"${ASCEND_CUSTOM_OPP_PATH%%%%:*}\"",
                         installation->activation),
                 (const char *const[]){NULL}, err);

    return first && (strcmp(first, vendor) == 0 ||
                     fail(err, STATUS_ENVIRONMENT,
                          "the package's set_env.bash does not put its folder first in "
                          "ASCEND_CUSTOM_OPP_PATH, so CANN would not find its kernels. Restore the "
                          "project's scripts/install.sh"));
}

static void add_names(cJSON *object, const char *key, const GArray *parameters)
{
    cJSON *names = cJSON_AddArrayToObject(object, key);

    EACH (const struct parameter, parameter, parameters)
        cJSON_AddItemToArray(names, cJSON_CreateString(parameter->name));
}

static cJSON *describe_loading(const struct op *op, const char *vendor)
{
    cJSON *loading = cJSON_CreateObject();

    cJSON_AddStringToObject(loading, "kind", "aclnn");
    cJSON_AddStringToObject(loading, "type", op->recipe.name);
    cJSON_AddStringToObject(loading, "vendor", vendor);
    add_names(loading, "arguments", op->schema.parameters);
    add_names(loading, "outputs", op->schema.outputs);
    return loading;
}

bool install_vendor_package(struct installation *installation, const struct op *op, GError **err)
{
    const char *compute_unit = vendor_compute_unit(installation, op, err);
    g_auto(Package) package = {0};

    if (!compute_unit || !vendor_project_prepare(installation, op, compute_unit, err))
        return false;
    package.installer = build(installation, op, err);
    if (!package.installer ||
        !open_into(installation, package.installer, "unpack", UNPACKED_FOLDER, &package.built,
                   err) ||
        !open_into(installation, package.installer, "run_installer", INSTALL_FOLDER,
                   &package.installed, err))
        return false;
    const char *vendor = prove_all(installation, &package, op->recipe.name, compute_unit, err);

    if (!vendor || !activate(installation, vendor, err))
        return false;
    installation->loading = describe_loading(op, vendor);
    return true;
}
