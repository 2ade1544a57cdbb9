/* The torch layout: a wheel, installed in a private folder and held to the digests inside it. */
#include "base/files.h"
#include "card/install/far_build.h"
#include "workspace/file_kinds.h"

#include <string.h>

#define LOOK "exec \"$OPTIM_PYTHON\" -m optim_card.wheels \"$@\""

struct listed_file {
    const char *path;
    const char *digest;
    bool is_elf;
    bool has_schema; /* it holds the operator's name, as a schema begins */
};
static const struct field file_fields[] = {
    FIELD(struct listed_file, path, STRING, NULL),
    FIELD(struct listed_file, digest, STRING, NULL),
    FIELD(struct listed_file, is_elf, BOOL, NULL),
    FIELD(struct listed_file, has_schema, BOOL, NULL),
};
static const struct record_type file_type = RECORD_TYPE(struct listed_file, file_fields);

/* An answer of optim_card.wheels. */
typedef struct listing {
    GArray *files; /* struct listed_file */
    const char *origin;
    const char *damage;
} Listing;
static const struct field listing_fields[] = {
    FIELD_LIST(struct listing, files, RECORD, &file_type),
    FIELD(struct listing, origin, STRING, NULL),
    FIELD(struct listing, damage, STRING, NULL),
};
static const struct record_type listing_type = RECORD_TYPE(struct listing, listing_fields);

static void listing_clear(struct listing *listing)
{
    record_clear(&listing_type, listing);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

typedef struct wheel {
    const char *path; /* far */
    const char *package;
    struct listing contents;
} Wheel;

static void wheel_clear(struct wheel *wheel)
{
    listing_clear(&wheel->contents);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wheel, wheel_clear)

static bool look(const struct installation *installation, const char *const *arguments,
                 struct listing *listing, GError **err)
{
    const char *script = internf("%s\n" LOOK, installation->activation);
    const char *aim = internf("read %s", arguments[2]);
    g_autofree char *printed = far_step(installation, aim, script, arguments, err);

    if (!printed)
        return false;
    /* What Python's start-up files print comes before the last line. */
    const char *line = strrchr(g_strchomp(printed), '\n');
    g_autoptr(cJSON) json = line ? cJSON_Parse(line) : NULL;

    return json ? record_from_json(&listing_type, listing, json, err)
                : fail(err, STATUS_ENVIRONMENT, "cannot %s: Python gave no answer", aim);
}

/* Both ascend-kernel's build.sh and sgl-kernel-npu's have a target `kernels`. The second needs it
 * named in order to take a chip, and either builds for an A3 if it is given none. */
static const char *default_command(const struct installation *installation)
{
    g_autoptr(GBytes) script = file_read(path_join(installation->origin, "build.sh"), NULL);
    bool has_targets =
        script &&
        g_regex_match_simple("(?s)(?=.*getopts\\s+\\S*a:)(?=.*\\bkernels\\b)",
                             g_bytes_get_data(script, NULL), REGEX_BYTES, G_REGEX_MATCH_ANCHORED);

    return has_targets ? "bash build.sh -a kernels \"$OPTIM_SOC\"" : "bash build.sh \"$OPTIM_SOC\"";
}

/* What would be imported to reach the file: "ascend_kernel" for ascend_kernel/lib/x.so. */
static const char *package_of(const char *path)
{
    return internf("%.*s", (int)strcspn(path, "/."), path);
}

/* What setuptools takes for packages when it is told to find them all. */
static const char *const stowaways[] = {"build", "test", "tests", NULL};

/* How strongly a file speaks for its package as the one that registers the operator. */
static int weight_of(const struct listed_file *file, const char *stated_package)
{
    const char *package = package_of(file->path);
    bool is_entry = strcmp(file->path, internf("%s/__init__.py", package)) == 0 ||
                    strcmp(file->path, internf("%s.py", package)) == 0;

    if (stated_package ? package != package_of(stated_package)
                       : g_strv_contains(stowaways, package))
        return 0;
    return 1 + is_entry + 2 * file->has_schema + 4 * (file->has_schema && file->is_elf);
}

/* The best wheel so far, and the packages that are as good as it. */
struct choice {
    struct wheel *wheel;
    int weight;
    GArray *rivals;
};

static void consider(struct choice *choice, const char *path, const struct listing *contents,
                     const char *stated_package)
{
    EACH (const struct listed_file, file, contents->files) {
        int weight = weight_of(file, stated_package);

        if (weight > choice->weight) {
            g_clear_pointer(&choice->rivals, g_array_unref);
            wheel_clear(choice->wheel);
            *choice->wheel = (struct wheel){
                .path = path, .package = stated_package ? stated_package : package_of(file->path)};
            record_copy(&listing_type, &choice->wheel->contents, contents);
            choice->weight = weight;
        }
        if (weight > 0 && weight == choice->weight)
            strings_add_once(&choice->rivals,
                             internf("%s in %s", package_of(file->path), name_of(path)));
    }
}

static bool choose_wheel(const struct installation *installation, const struct op *op,
                         const GArray *paths, struct choice *choice, GError **err)
{
    const char *stated = installation->card->config->npu.package;

    EACH (const char *, path, paths) {
        g_auto(Listing) contents = {0};

        if (!look(installation, (const char *const[]){"contents", op->recipe.name, *path, NULL},
                  &contents, err))
            return false;
        if (contents.damage)
            return fail(err, STATUS_BAD_INPUT, "the build wrote %s, which is no wheel: %s",
                        path_below(installation->tree, *path), contents.damage);
        consider(choice, *path, &contents, stated);
    }
    if (!choice->rivals)
        return fail(err, STATUS_BAD_INPUT,
                    "no wheel that the build wrote holds %s. Check `npu: wheel:` and `npu: "
                    "package:` in " CONFIG_FILE,
                    stated ? internf("the package %s", stated) : "a package");
    return choice->rivals->len == 1 ||
           fail(err, STATUS_BAD_INPUT,
                "cannot tell which package registers %s: %s. Set `npu: package:` or `npu: wheel:` "
                "in " CONFIG_FILE,
                op->recipe.name, strings_join(choice->rivals, ", or "));
}

bool install_with_pip(const struct installation *installation, const char *wheel, const char *site,
                      GError **err)
{
    /* The user's pip settings could send the files elsewhere, or clash with --target. */
    static const char script[] =
        "unset \"${!PIP_@}\"\n"
        "PIP_CONFIG_FILE=/dev/null TMPDIR=$PWD exec \"$OPTIM_PYTHON\" -m pip install --no-deps "
        "--no-index --no-compile --no-cache-dir --disable-pip-version-check --target \"$2\" \"$1\"";
    g_autofree char *printed =
        far_step(installation, internf("install %s with pip", name_of(wheel)), script,
                 (const char *const[]){wheel, site, NULL}, err);

    return printed != NULL;
}

static bool check_installed(const struct installation *installation, const struct wheel *wheel,
                            const char *site, GError **err)
{
    g_auto(Listing) installed = {0};
    g_autoptr(GHashTable) digests = g_hash_table_new(NULL, NULL);

    if (!look(installation, (const char *const[]){"installed", wheel->package, site, NULL},
              &installed, err))
        return false;
    EACH (const struct listed_file, file, installed.files)
        g_hash_table_insert(digests, (char *)file->path, (char *)file->digest);
    EACH (const struct listed_file, file, wheel->contents.files) {
        const char *digest = g_hash_table_lookup(digests, file->path);

        if (digest != file->digest)
            return fail(err, STATUS_ENVIRONMENT,
                        "pip reported success, but did not install the library that was built: "
                        "%s has the hash %.12s in %s, and %s. Nothing was measured. Check this "
                        "environment's pip",
                        file->path, file->digest, name_of(wheel->path),
                        digest ? internf("%.12s as installed", digest) : "was not installed");
    }
    return (installed.origin && path_below(site, installed.origin)) ||
           fail(err, STATUS_ENVIRONMENT,
                "Python would import %s from %s, and not from the build that is to be measured. "
                "Uninstall that copy, or choose another environment",
                wheel->package, installed.origin ? installed.origin : "nowhere");
}

static bool is_library(const struct wheel *wheel, const struct listed_file *file)
{
    return package_of(file->path) == package_of(wheel->package) &&
           (g_str_has_suffix(file->path, ".so") || strstr(file->path, ".so."));
}

/* A package may ship libraries that it never loads, or one for each chip. Only one that alone has
 * the operator's schema is sure to be needed. */
static void list_libraries(struct installation *installation, const struct wheel *wheel,
                           const char *site)
{
    int registering = 0;

    EACH (const struct listed_file, file, wheel->contents.files)
        registering += is_library(wheel, file) && file->is_elf && file->has_schema;
    EACH (const struct listed_file, file, wheel->contents.files) {
        const struct built_library library = {path_join(site, file->path), file->digest,
                                              registering == 1 && file->is_elf && file->has_schema};

        if (is_library(wheel, file))
            APPEND(&installation->libraries, &library);
    }
}

bool install_wheel(struct installation *installation, const struct op *op, GError **err)
{
    const struct build_plan plan = {.command = default_command(installation),
                                    .products = "@(output|dist)/*.whl"};
    const char *site = path_join(installation->folder, "site");
    g_autoptr(GArray) paths = far_build(installation, plan, err);
    g_auto(Wheel) wheel = {0};
    struct choice choice = {.wheel = &wheel};

    installation->activation = internf("export PYTHONPATH=%s${PYTHONPATH:+:$PYTHONPATH}", site);
    bool is_chosen = paths && choose_wheel(installation, op, paths, &choice, err);

    g_clear_pointer(&choice.rivals, g_array_unref);
    if (!is_chosen || !install_with_pip(installation, wheel.path, site, err) ||
        !check_installed(installation, &wheel, site, err))
        return false;
    list_libraries(installation, &wheel, site);
    installation->loading = cJSON_CreateObject();
    cJSON_AddStringToObject(installation->loading, "kind", "torch");
    cJSON_AddStringToObject(installation->loading, "package", wheel.package);
    cJSON_AddStringToObject(installation->loading, "name", op->recipe.name);
    return true;
}
