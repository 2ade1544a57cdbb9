#include "workspace/opdef_recipe.h"

#include "base/files.h"
#include "base/other_chips.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/op_side.h"
#include "workspace/opdef.h"
#include "workspace/outline.h"

#include <string.h>

/* The aclnn layer and the graph engine call the operator, and are no part of it. */
#define CALLER_HEADER                                                                              \
    "^(?!.*_log\\.h)(opdev/|aclnn|.*/aclnn_|register/register\\.h|graph/operator_reg\\.h)"
#define PROTOTYPE(name) "(?<!return|else)(?<=[\\w>&*])\\s+[&*]?" name "\\s*\\([^;{}]*\\)\\s*;"

static bool is_registering(const struct outline *source)
{
    return outline_mentions(source, "OpDef") || outline_mentions(source, "IMPL_OP*") ||
           outline_mentions(source, "TilingContext");
}

static bool is_caller(const struct outline *source)
{
    bool includes = strstr(source->path, "/op_api/") || outline_mentions(source, "aclOpExecutor");

    EACH (const char *, name, source->includes)
        includes = includes || g_regex_match_simple(CALLER_HEADER, *name, REGEX_BYTES, 0);
    return includes && !is_registering(source);
}

/* msopgen and its users put the underscores of a name like Conv2DReLU in different places. */
static bool is_spelling_of(const char *name, const char *type)
{
    g_auto(GStrv) words = g_strsplit(name, "_", -1);
    g_autofree char *joined = g_strjoinv("", words);

    return g_ascii_strcasecmp(joined, type) == 0 || strcmp(name, type) == 0;
}

static int kernel_rank(const struct op_folder *folder, const struct outline *source,
                       const char *type)
{
    int rank = is_spelling_of(stem_of(source->path), type) ? 4 : 0;

    EACH (const char *, entry, source->entries)
        rank |= is_spelling_of(*entry, type) ? 2 : 0;
    if (path_is_for_other_chip(folder->path, source->path) && rank < 4)
        return 0;
    return rank + (source->entries && LENGTH(folder->operators) <= 1);
}

const char *opdef_kernel(const struct op_folder *folder, const char *type)
{
    const char *stated = opdef_kernel_file(folder, type);
    const char *best = NULL;
    int best_rank = 0;

    EACH (const struct outline, source, folder->kernel) {
        int rank = stem_of(source->path) == stated ? 8 : kernel_rank(folder, source, type);

        /* Of two files that are named alike, another chip's loses. */
        rank = 2 * rank - path_is_for_other_chip(folder->path, source->path);
        if (rank > best_rank) {
            best = source->path;
            best_rank = rank;
        }
    }
    return best;
}

/* In a folder with several operators, a source belongs to those that it names. */
static bool is_own(const struct recipe_inputs *inputs, const struct outline *source)
{
    return LENGTH(inputs->folder->operators) <= 1 || outline_mentions(source, inputs->name);
}

/* CMake files that name the tiling's source are taken to name all, whereas others leave it to a
 * function of their library to gather the folder. */
static bool is_left_out(const struct side *host, const struct outline *source)
{
    if (side_target_of(host, source->path) || outline_mentions(source, "OpDef"))
        return false;
    EACH (const struct outline, other, host->inputs->folder->host)
        if (outline_mentions(other, "TilingContext") && side_target_of(host, other->path) &&
            !outline_mentions(other, "OpDef"))
            return true;
    return false;
}

/* Such as a tiling function that a family of operators shares. */
static void choose_listed_outside(struct side *host, const struct cmake_target *target)
{
    const struct op_folder *folder = host->inputs->folder;

    EACH (const char *, listed, target->sources) {
        const char *path = path_below(folder->root, *listed);
        GArray *outlines = NULL;
        struct outline source;

        if (!path || !is_translation_unit(path) || !path_is_file(*listed) ||
            op_folder_holds(folder, path))
            continue;
        outline_read(&source, folder->root, path);
        APPEND(&outlines, &source);
        if (!is_caller(&source) && !path_is_for_other_chip(folder->path, path))
            side_choose(host, path);
        outlines_free(&outlines);
    }
}

/* Whether `code`, which is all that the chosen sources reach, declares a function of `source` and
 * names it once more, and they do not define it. */
static bool is_called(const struct side *host, const struct outline *source, const char *code)
{
    EACH (const char *, name, source->functions) {
        g_autoptr(GArray) mentions = code_matches(code, internf("\\b(%s)\\b", *name));
        bool defined = false;

        EACH (const struct outline, own, host->reached)
            defined = defined || strings_contain(own->functions, *name);
        if (LENGTH(mentions) > 1 && !defined &&
            g_regex_match_simple(internf(PROTOTYPE("%s"), *name), code, REGEX_BYTES, 0))
            return true;
    }
    return false;
}

/* The sources that may define what a header declares: X.cpp in the `src` beside the `inc` or
 * `include` that holds X.h, or those of the operator that it belongs to. */
static void add_sources_for(GArray **paths, const char *root, const char *header)
{
    g_autoptr(GRegex) shared = g_regex_new("\\binc(?:lude)?/(.*)\\.h$", REGEX_BYTES, 0, NULL);
    g_autofree char *twin = g_regex_replace(shared, header, -1, 0, "src/\\1.cpp", 0, NULL);
    const char *host = strstr(header, HOST_FOLDER "/");
    const char *owner = host ? internf("%.*s", (int)(host - header), header) : NULL;
    g_autoptr(GArray) neighbours = owner && is_operator_folder(path_join(root, owner))
                                       ? layout_sources(root, internf("%s" HOST_FOLDER, owner))
                                       : NULL;

    if (twin && is_translation_unit(twin) && path_is_file(path_join(root, twin)))
        strings_add_once(paths, twin);
    EACH (const char *, neighbour, neighbours)
        strings_add_once(paths, *neighbour);
}

/* Such as another chip's tiling that the common one turns to, or a neighbouring operator's. */
static GArray *read_spares(const struct side *host)
{
    const char *root = host->inputs->folder->root;
    g_autoptr(GArray) paths = NULL;
    GArray *spares = NULL;

    EACH (const char *, file, host->files)
        add_sources_for(&paths, root, *file);
    EACH (const char *, path, paths) {
        struct outline outline;

        if (side_has_reached(host, *path))
            continue;
        outline_read(&outline, root, *path);
        APPEND(&spares, &outline);
    }
    return spares;
}

/* Chooses one more source that the link needs, if there is one. */
static bool choose_spare(struct side *host)
{
    g_autoptr(GString) reached = g_string_new(NULL);
    GArray *spares = read_spares(host);
    const char *needed = NULL;

    EACH (const char *, file, spares ? host->files : NULL) {
        g_autofree char *code = code_read(path_join(host->inputs->folder->root, *file));

        g_string_append(reached, code);
    }
    EACH (const struct outline, spare, spares)
        if (!needed && !is_caller(spare) && is_called(host, spare, reached->str))
            needed = spare->path;
    outlines_free(&spares);
    if (needed)
        side_choose(host, needed);
    return needed != NULL;
}

static void choose_host(struct side *host)
{
    const struct op_folder *folder = host->inputs->folder;
    static const struct cmake_target no_target;

    EACH (const struct outline, source, folder->host)
        if (!is_caller(source) && !path_is_for_other_chip(folder->path, source->path) &&
            is_own(host->inputs, source) && !is_left_out(host, source))
            side_choose(host, source->path);
    side_add_options(host, HOST_FOLDER, &no_target);
    EACH (const struct cmake_target, target, host->targets) {
        if (!target->name)
            continue;
        choose_listed_outside(host, target);
        side_add_options(host, HOST_FOLDER, target);
    }
    do
        side_follow_includes(host);
    while (choose_spare(host));
    side_finish(host);
}

bool opdef_recipe(const struct recipe_inputs *inputs, struct recipe *recipe, GError **err)
{
    const struct op_folder *folder = inputs->folder;
    const char *entry_file = opdef_kernel(folder, inputs->name);

    if (!entry_file)
        return fail(err, STATUS_BAD_INPUT,
                    "no source in %s has the kernel of %s; name the file or its __global__ "
                    "function after the operator type, as add_custom is after AddCustom",
                    path_join(folder->path, KERNEL_FOLDER), inputs->name);

    GArray *targets = cmake_targets_read_opdef(folder->root, folder->path, inputs->name);
    const struct cmake_target *options = array_begin(targets);
    struct side host = {.inputs = inputs, .targets = targets, .recipe = &recipe->host};
    struct side kernel = {.inputs = inputs, .targets = targets, .recipe = &recipe->kernel};

    choose_host(&host);
    side_choose(&kernel, entry_file);
    side_add_options(&kernel, KERNEL_FOLDER, options);
    side_follow_includes(&kernel);
    side_finish(&kernel);
    recipe->auto_sync_off = options->auto_sync_off;
    cmake_targets_free(&targets);
    return true;
}
