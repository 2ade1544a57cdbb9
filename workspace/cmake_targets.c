/* Follows a project's CMake files from the top: blocks, loops, functions and subfolders. */
#include "workspace/cmake_targets.h"

#include "base/files.h"
#include "base/text.h"
#include "workspace/cmake_commands.h"
#include "workspace/cmake_syntax.h"
#include "workspace/file_kinds.h"

#include <string.h>

#define STEP_LIMIT 50000
#define DEPTH_LIMIT 64

typedef const struct cmake_command *position;

struct function {
    position header; /* function(name parameters...) */
    position end;
};

struct reader {
    struct cmake_state state;
    const char *root;
    GArray *files;     /* GArray * of commands; kept, since functions point into them */
    GArray *functions; /* struct function */
    GArray *folders;   /* those that have been read */
    int steps;
    int depth;
};

static void run_block(struct reader *reader, position at, position end);

static bool is(position command, const char *name)
{
    return strcmp(command->name, name) == 0;
}

/* The end of the block that starts at `at`, or the next branch of an if. */
static position block_end(position at, position end, const char *kind)
{
    const char *closer = internf("end%s", kind);
    bool has_branches = strcmp(kind, "if") == 0;

    for (int depth = 0; ++at < end; depth += is(at, kind) - is(at, closer))
        if (depth == 0 && (is(at, closer) || (has_branches && g_str_has_prefix(at->name, "else"))))
            break;
    return at;
}

static position run_if(struct reader *reader, position at, position end)
{
    for (bool taken = false; at < end && !is(at, "endif"); at = block_end(at, end, "if")) {
        g_autoptr(GArray) words = cmake_expand(at, reader->state.variables);

        if (!taken && (is(at, "else") || cmake_condition(words, reader->state.variables))) {
            taken = true;
            run_block(reader, at + 1, block_end(at, end, "if"));
        }
    }
    return at;
}

static position run_foreach(struct reader *reader, position at, position end, const GArray *words)
{
    position last = block_end(at, end, "foreach");
    bool lists = false;

    for (guint i = 1; i < LENGTH(words); i++) {
        const char *word = *AT(words, const char *, i);

        if (strcmp(word, "IN") == 0 || strcmp(word, "LISTS") == 0 || strcmp(word, "ITEMS") == 0) {
            lists = *word == 'L';
            continue;
        }

        const char *list = lists ? g_hash_table_lookup(reader->state.variables, word) : word;
        g_auto(GStrv) items = g_strsplit(list ? list : "", ";", -1);
        for (char **item = items; *item && reader->steps++ < STEP_LIMIT; item++) {
            cmake_set(&reader->state, *AT(words, const char *, 0), *item);
            run_block(reader, at + 1, last);
        }
    }
    return last;
}

static bool run_function(struct reader *reader, position call, const GArray *words)
{
    EACH (const struct function, function, reader->functions) {
        const GArray *names = function->header->arguments;
        g_autoptr(GArray) rest = NULL;

        if (!names ||
            g_ascii_strcasecmp(AT(names, struct cmake_argument, 0)->text, call->name) != 0)
            continue;
        for (guint i = 0; i < LENGTH(words); i++) {
            const char *word = *AT(words, const char *, i);

            if (i + 1 < names->len)
                cmake_set(&reader->state, AT(names, struct cmake_argument, i + 1)->text, word);
            else
                strings_add(&rest, word);
        }
        cmake_set(&reader->state, "ARGN", strings_join(rest, ";"));
        run_block(reader, function->header + 1, function->end);
        return true;
    }
    return false;
}

static void run_file(struct reader *reader, const char *path)
{
    GArray *commands = path_below(reader->root, path) ? cmake_parse(path) : NULL;
    const char *outer =
        intern(g_hash_table_lookup(reader->state.variables, "CMAKE_CURRENT_LIST_DIR"));

    APPEND(&reader->files, &commands);
    cmake_set(&reader->state, "CMAKE_CURRENT_LIST_DIR", path_parent(path));
    run_block(reader, array_begin(commands), array_end(commands));
    cmake_set(&reader->state, "CMAKE_CURRENT_LIST_DIR", outer);
}

static void inherit(struct cmake_target *target, const struct cmake_target *from)
{
    EACH (const char *, folder, from->include_dirs)
        strings_add_once(&target->include_dirs, *folder);
    EACH (const char *, define, from->defines)
        strings_add_once(&target->defines, *define);
    if (!target->architecture)
        target->architecture = from->architecture;
    target->auto_sync_off |= from->auto_sync_off;
}

static void target_clear(struct cmake_target *target)
{
    g_clear_pointer(&target->sources, g_array_unref);
    g_clear_pointer(&target->include_dirs, g_array_unref);
    g_clear_pointer(&target->defines, g_array_unref);
    g_clear_pointer(&target->libraries, g_array_unref);
}

static void enter_folder(struct cmake_state *state, const char *folder,
                         struct cmake_target *settings)
{
    state->folder = folder;
    state->folder_settings = settings;
    cmake_set(state, "CMAKE_CURRENT_SOURCE_DIR", folder);
}

/* What a folder sets holds for its own targets and those of its subfolders. */
static void run_folder(struct reader *reader, const char *folder)
{
    struct cmake_state *state = &reader->state;
    struct cmake_state outer = *state;
    struct cmake_target settings = {0};
    guint first_own = state->targets->len;
    const char *name = name_of(folder);

    if (strings_contain(reader->folders, folder))
        return;
    strings_add(&reader->folders, folder);
    enter_folder(state, folder, &settings);
    run_file(reader, path_join(folder, "CMakeLists.txt"));
    enter_folder(state, outer.folder, outer.folder_settings);
    for (guint i = first_own; i < state->targets->len; i++)
        inherit(AT(state->targets, struct cmake_target, i), &settings);
    if (state->operator_type || folder == reader->root ||
        (path_parent(folder) == reader->root &&
         (strcmp(name, "csrc") == 0 || strcmp(name, KERNEL_FOLDER) == 0)))
        inherit(AT(state->targets, struct cmake_target, 0), &settings);
    target_clear(&settings);
}

/* Returns the last command that it has dealt with. */
static position run_command(struct reader *reader, position at, position end)
{
    g_autoptr(GArray) words = cmake_expand(at, reader->state.variables);
    const char *first = words ? *AT(words, const char *, 0) : NULL;

    if (is(at, "if"))
        return run_if(reader, at, end);
    if (is(at, "foreach"))
        return run_foreach(reader, at, end, words);
    if (is(at, "while"))
        return block_end(at, end, "while");
    if (is(at, "function") || is(at, "macro")) {
        struct function function = {at, block_end(at, end, at->name)};
        APPEND(&reader->functions, &function);
        return function.end;
    }
    if (first && is(at, "include"))
        run_file(reader, cmake_path(&reader->state, first));
    else if (first && is(at, "add_subdirectory") && !reader->state.operator_type)
        run_folder(reader, cmake_path(&reader->state, first));
    else if (!run_function(reader, at, words))
        cmake_execute(&reader->state, at->name, words);
    return at;
}

static void run_block(struct reader *reader, position at, position end)
{
    reader->depth++;
    while (at != end && reader->depth < DEPTH_LIMIT && reader->steps++ < STEP_LIMIT) {
        at = run_command(reader, at, end);
        at += at != end;
    }
    reader->depth--;
}

static void reader_open(struct reader *reader, const char *root)
{
    struct cmake_target common = {0};

    reader->root = intern(root);
    reader->state.variables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    APPEND(&reader->state.targets, &common);
    cmake_set(&reader->state, "CMAKE_SOURCE_DIR", root);
    cmake_set(&reader->state, "PROJECT_SOURCE_DIR", root);
}

/* Returns the targets. */
static GArray *reader_close(struct reader *reader)
{
    EACH (GArray *, commands, reader->files)
        cmake_commands_free(commands);
    g_clear_pointer(&reader->files, g_array_unref);
    g_clear_pointer(&reader->functions, g_array_unref);
    g_clear_pointer(&reader->folders, g_array_unref);
    g_hash_table_unref(reader->state.variables);
    return reader->state.targets;
}

GArray *cmake_targets_read(const char *root)
{
    struct reader reader = {0};

    reader_open(&reader, root);
    run_folder(&reader, reader.root);
    /* In case the top file is missing, or adds these on a condition that was not understood. */
    run_folder(&reader, path_join(root, "csrc"));
    run_folder(&reader, path_join(root, KERNEL_FOLDER));
    return reader_close(&reader);
}

/* Keeps the variables of a library's top file, and nothing else. Its functions would hide the
 * commands that are known by name. */
static void run_for_variables(struct reader *reader)
{
    struct cmake_target common = {0};

    run_folder(reader, reader->root);
    cmake_targets_free(&reader->state.targets);
    APPEND(&reader->state.targets, &common);
    g_clear_pointer(&reader->functions, g_array_unref);
}

GArray *cmake_targets_read_opdef(const char *root, const char *folder, const char *type)
{
    struct reader reader = {.state.operator_type = type};
    const char *path = strcmp(folder, ".") == 0 ? intern(root) : path_join(root, folder);

    reader_open(&reader, root);
    if (path != reader.root)
        run_for_variables(&reader);
    run_folder(&reader, path);
    g_clear_pointer(&reader.functions, g_array_unref);
    run_folder(&reader, path_join(path, HOST_FOLDER));
    run_folder(&reader, path_join(path, KERNEL_FOLDER));
    return reader_close(&reader);
}

static void list_variable(void *name, void *value, void *list)
{
    strings_add(list, internf("%s=%s", (const char *)name, (const char *)value));
}

GArray *cmake_targets_configure(const char *folder, const GArray *presets, GArray **variables)
{
    struct reader reader = {0};

    reader_open(&reader, folder);
    EACH (const char *, preset, presets) {
        g_auto(GStrv) parts = g_strsplit(*preset, "=", 2);

        cmake_set(&reader.state, parts[0], parts[1] ? parts[1] : "ON");
    }
    run_folder(&reader, reader.root);
    if (variables) {
        g_hash_table_foreach(reader.state.variables, list_variable, variables);
        strings_sort(*variables);
    }
    return reader_close(&reader);
}

void cmake_targets_free(GArray **targets)
{
    EACH (struct cmake_target, target, *targets)
        target_clear(target);
    g_clear_pointer(targets, g_array_unref);
}

const struct cmake_target *cmake_target_of(const GArray *targets, const char *root,
                                           const char *source)
{
    const char *path = path_join(root, source);

    /* A path that began with an unknown variable is left as its own ending: "/ops/add/add.cpp". */
    EACH (const struct cmake_target, target, targets)
        EACH (const char *, listed, target->sources)
            if (!target->is_executable && g_str_has_suffix(path, *listed))
                return target;
    return NULL;
}
