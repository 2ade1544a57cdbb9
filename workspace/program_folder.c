/* A program's sources are those of its CMake executable and of the libraries that it links. Without
 * one, they are the file with main() and those beside it that define what it uses. */
#include "workspace/program_folder.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/instructions.h"
#include "workspace/layout.h"
#include "workspace/op_side.h"
#include "workspace/outline.h"

#include <string.h>

#define A2_ARCHITECTURE "dav-2201"
/* A launch, a kernel's definition or the kernel API. A main.cpp may well declare a kernel. */
#define KERNEL_CODE                                                                                \
    "\\w[\\s>]*<<<[^;\"]*>>>|\\b__(aicore|global)__\\b[^;]*\\{|include\\s*[\"<]kernel_operator\\." \
    "h"

/* How far above a named source its CMakeLists.txt may be. */
enum { SOURCE_DEPTH = 2 };

/* How the vendor's project templates are told to build for an A2 card, and not for CPU debugging.
 */
static const char *const card_presets[] = {("CMAKE_ASC_ARCHITECTURES=" A2_ARCHITECTURE),
                                           "CMAKE_ASC_RUN_MODE=npu", "RUN_MODE=npu",
                                           "SOC_VERSION=Ascend910B1"};
static const char *const source_folders[] = {".", "src"};

static bool code_has(const char *path, const char *pattern)
{
    g_autofree char *code = code_read(path);

    return g_regex_match_simple(pattern, code, REGEX_BYTES, 0);
}

bool program_is_main_file(const char *path)
{
    return is_translation_unit(path) && code_has(path, "\\b(int|int32_t|auto)\\s+main\\s*\\(");
}

static bool is_asc(const char *path)
{
    return g_str_has_suffix(path, ".asc");
}

static bool is_for_kernel_compiler(const char *path)
{
    return is_asc(path) || code_has(path, KERNEL_CODE);
}

static const char *below(const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);

    return intern(path);
}

/* Absolute paths, as in all that follows up to the recipe. */
static GArray *sources_in(const char *folder)
{
    GArray *sources = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(source_folders); i++) {
        const char *inner = below(folder, source_folders[i]);
        g_autoptr(GArray) names = folder_list(inner);

        EACH (const char *, name, names)
            if (is_translation_unit(*name) && path_is_file(path_join(inner, *name)))
                strings_add(&sources, path_join(inner, *name));
    }
    return sources;
}

static GArray *sources_that(const GArray *sources, bool (*test)(const char *path))
{
    GArray *passing = NULL;

    EACH (const char *, source, sources)
        if (test(*source))
            strings_add(&passing, *source);
    return passing;
}

/* What the project's own cmake command sets, of the variables that have no default. */
static void add_documented_presets(const char *folder, GArray **presets)
{
    g_autofree char *instructions = instructions_read(folder);
    g_autoptr(GArray) words = NULL;
    g_autoptr(GArray) defaults = NULL;
    GArray *targets = cmake_targets_configure(folder, NULL, &defaults);

    cmake_targets_free(&targets);
    instructions_find(instructions, "\\b(?=cmake[^\\n;&]* -D)", "cmake", NULL, &words);
    EACH (const char *, word, words) {
        const char *preset = g_str_has_prefix(*word, "-D") ? *word + 2 : "";

        if (*preset && !variables_get(defaults, internf("%.*s", (int)strcspn(preset, "="), preset)))
            strings_add(presets, preset);
    }
}

static GArray *configure(const char *folder, const GArray *defines, GArray **variables)
{
    g_autoptr(GArray) presets = NULL;

    add_documented_presets(folder, &presets);
    for (size_t i = 0; i < G_N_ELEMENTS(card_presets); i++)
        strings_add(&presets, card_presets[i]);
    EACH (const char *, define, defines)
        strings_add(&presets, *define);
    return cmake_targets_configure(folder, presets, variables);
}

/* The target, and then the project's own libraries that it links, near or far. */
static GPtrArray *linked_targets(const GArray *targets, const struct cmake_target *executable)
{
    GPtrArray *linked = g_ptr_array_new();

    g_ptr_array_add(linked, (void *)executable);
    for (guint i = 0; i < linked->len; i++)
        EACH (struct cmake_target, target, targets)
            if (target->name &&
                strings_contain(((struct cmake_target *)linked->pdata[i])->libraries,
                                target->name) &&
                !g_ptr_array_find(linked, target, NULL))
                g_ptr_array_add(linked, target);
    return linked;
}

static GArray *executable_sources(const GArray *targets, const struct cmake_target *executable)
{
    g_autoptr(GPtrArray) linked = linked_targets(targets, executable);
    GArray *sources = NULL;

    for (guint i = 0; i < linked->len; i++)
        EACH (const char *, source, ((struct cmake_target *)linked->pdata[i])->sources)
            if (is_translation_unit(*source) && path_is_file(*source))
                strings_add_once(&sources, *source);
    return sources;
}

/* Those that have kernels, and `source` unless that is NULL. */
static GPtrArray *executables_with(const GArray *targets, const char *source)
{
    GPtrArray *found = g_ptr_array_new();

    EACH (struct cmake_target, target, targets) {
        g_autoptr(GArray) sources =
            target->is_executable ? executable_sources(targets, target) : NULL;
        g_autoptr(GArray) kernels = sources_that(sources, is_for_kernel_compiler);

        if (kernels && (!source || strings_contain(sources, source)))
            g_ptr_array_add(found, target);
    }
    return found;
}

static guint count_executables(const char *folder, const char *source)
{
    GArray *targets = configure(folder, NULL, NULL);
    g_autoptr(GPtrArray) executables = executables_with(targets, source);

    cmake_targets_free(&targets);
    return executables->len;
}

static const char *folder_of_source(const char *source)
{
    const char *folder = path_parent(source);

    for (int up = 0; up <= SOURCE_DEPTH; up++, folder = path_parent(folder)) {
        if (count_executables(folder, source))
            return folder;
        if (is_work_tree_top(folder))
            break;
    }
    return path_parent(source);
}

bool program_search(struct program_choice *choice, const char *path)
{
    const char *real = layout_real_path(path);
    bool is_file = real && path_is_file(real);

    if (!real || (is_file && !is_translation_unit(real)))
        return false;

    const char *folder = is_file ? folder_of_source(real) : real;
    const char *root = layout_root_of(folder);
    guint executables = count_executables(folder, NULL);
    g_autoptr(GArray) sources = sources_in(folder);
    g_autoptr(GArray) mains = sources_that(sources, program_is_main_file);
    g_autoptr(GArray) kernels = sources_that(sources, mains ? is_for_kernel_compiler : is_asc);
    bool shares_folder = is_file && (executables > 1 || LENGTH(mains) > 1);

    *choice = (struct program_choice){root, path_below(root, folder),
                                      is_file ? path_below(root, real) : NULL,
                                      shares_folder ? stem_of(real) : intern(name_of(folder))};
    return executables || kernels;
}

/* A program while its recipe is worked out. */
struct draft {
    const struct program_choice *choice;
    const struct operator_settings *settings;
    GArray *targets;
    const struct cmake_target *executable; /* NULL without one */
    GArray *sources;                       /* those that may belong to it */
    const char *main_file;
};

static const char *folder_of(const struct draft *draft)
{
    return below(draft->choice->root, draft->choice->folder);
}

static const char *shown(const struct draft *draft, const char *path)
{
    const char *inside = path_below(draft->choice->root, path);

    return inside ? inside : path;
}

/* Of several executables, none is taken, and their mains are then found to be too many. */
static void gather_sources(struct draft *draft, const char *named)
{
    g_autoptr(GPtrArray) executables = executables_with(draft->targets, named);

    if (executables->len == 1 || (named && executables->len && program_is_main_file(named))) {
        draft->executable = executables->pdata[0];
        g_ptr_array_set_size(executables, 1);
    }
    for (guint i = 0; i < executables->len; i++) {
        g_autoptr(GArray) sources = executable_sources(draft->targets, executables->pdata[i]);

        EACH (const char *, source, sources)
            strings_add_once(&draft->sources, *source);
    }
    if (!draft->sources)
        draft->sources = sources_in(folder_of(draft));
}

static bool choose_main(struct draft *draft, const char *named, GError **err)
{
    g_autoptr(GArray) mains = sources_that(draft->sources, program_is_main_file);

    if (!mains)
        return fail(err, STATUS_BAD_INPUT,
                    "%s is neither a program, since no source in it has a main(), nor an "
                    "operator's folder, with op_host/ and op_kernel/",
                    draft->choice->name);
    draft->main_file = named && strings_contain(mains, named) ? named : *AT(mains, const char *, 0);
    if (mains->len == 1 || draft->main_file == named || draft->executable)
        return true;
    EACH (const char *, path, mains)
        *path = shown(draft, *path);
    return fail(err, STATUS_BAD_INPUT, "%s holds several programs; name one of %s",
                draft->choice->name, strings_join(mains, ", "));
}

static void choose_sources(struct side *side, const struct draft *draft)
{
    GArray *others = NULL;

    side_choose(side, shown(draft, draft->main_file));
    EACH (const char *, source, draft->sources) {
        struct outline outline;

        if (draft->executable || shown(draft, *source) == draft->choice->source) {
            side_choose(side, shown(draft, *source));
        } else if (!program_is_main_file(*source)) {
            outline_read(&outline, draft->choice->root, shown(draft, *source));
            APPEND(&others, &outline);
        }
    }
    side->candidates = others;
    side_follow_includes(side);
    side_choose_needed(side, &side->reached, false);
    side_finish(side);
    outlines_free(&others);
}

/* Both sides get the options of every target, since they are linked together. */
static void add_options(struct side *side, const struct draft *draft, struct recipe *recipe)
{
    g_autoptr(GPtrArray) linked = linked_targets(
        draft->targets, draft->executable ? draft->executable : array_begin(draft->targets));

    for (guint i = linked->len; i-- > 0;) {
        const struct cmake_target *target = linked->pdata[i];

        side_add_options(side, "include", target);
        recipe->auto_sync_off |= target->auto_sync_off;
    }
}

static GArray *copy_of(const GArray *strings)
{
    return strings ? g_array_copy((GArray *)strings) : NULL;
}

/* Plain C++ goes to the host's side, where it is compiled as on a card: with no device code. */
static void fill_recipe(const struct draft *draft, struct recipe *recipe)
{
    const struct program_choice *choice = draft->choice;
    struct op_folder folder = {.root = choice->root, .path = choice->folder};
    struct recipe_inputs inputs = {
        .folder = &folder, .settings = draft->settings, .project_root = choice->root};
    struct side side = {.inputs = &inputs, .targets = draft->targets, .recipe = &recipe->kernel};

    add_options(&side, draft, recipe);
    choose_sources(&side, draft);

    g_autoptr(GArray) sources = g_steal_pointer(&recipe->kernel.sources);

    EACH (const char *, source, sources)
        strings_add(is_for_kernel_compiler(path_join(choice->root, *source))
                        ? &recipe->kernel.sources
                        : &recipe->host.sources,
                    *source);
    recipe->host.include_dirs = copy_of(recipe->kernel.include_dirs);
    recipe->host.defines = copy_of(recipe->kernel.defines);
}

static const char *other_architecture(const GArray *targets)
{
    EACH (const struct cmake_target, target, targets)
        if (target->architecture && *target->architecture &&
            strcmp(target->architecture, A2_ARCHITECTURE) != 0)
            return target->architecture;
    return NULL;
}

static bool read_draft(struct draft *draft, struct recipe *recipe, GError **err)
{
    const struct program_choice *choice = draft->choice;
    const char *named = choice->source ? below(choice->root, choice->source) : NULL;

    gather_sources(draft, named);
    if (!choose_main(draft, named, err))
        return false;
    fill_recipe(draft, recipe);
    return recipe->kernel.sources ||
           fail_at(err, STATUS_BAD_INPUT, shown(draft, draft->main_file), 0,
                   "this program has no kernel: it uses nothing from the sources beside it");
}

bool program_recipe(const struct program_choice *choice, const struct operator_settings *settings,
                    struct recipe *recipe, struct program_setup *setup, GError **err)
{
    const GArray *defines = settings ? settings->defines : NULL;
    struct draft draft = {.choice = choice, .settings = settings};
    GArray *by_default = cmake_targets_configure(folder_of(&draft), defines, NULL);
    g_autoptr(GArray) variables = NULL;

    *recipe =
        (struct recipe){.layout = LAYOUT_PROGRAM, .name = choice->name, .folder = choice->folder};
    draft.targets = configure(folder_of(&draft), defines, &variables);

    bool is_read = read_draft(&draft, recipe, err);

    *setup =
        (struct program_setup){draft.executable ? draft.executable->name : NULL,
                               copy_of(recipe->kernel.defines), other_architecture(by_default)};
    EACH (const char *, variable, variables)
        strings_add(&setup->variables, *variable);
    cmake_targets_free(&by_default);
    cmake_targets_free(&draft.targets);
    g_clear_pointer(&draft.sources, g_array_unref);
    return is_read;
}

void program_setup_clear(struct program_setup *setup)
{
    g_clear_pointer(&setup->variables, g_array_unref);
}
