/* Variables, source lists, include folders, defines and options in CMake files. */
#include "workspace/cmake_commands.h"

#include "base/files.h"
#include "base/text.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"

#include <glob.h>
#include <string.h>

/* Arguments, with "" past the last. */
static const char *word(const GArray *words, guint index)
{
    return index < LENGTH(words) ? *AT(words, const char *, index) : "";
}

void cmake_set(struct cmake_state *state, const char *name, const char *value)
{
    g_hash_table_insert(state->variables, (void *)intern(name), g_strdup(value));
}

const char *cmake_path(const struct cmake_state *state, const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, state->folder);

    return intern(canonical);
}

static void append_item(struct cmake_state *state, const char *name, const char *item)
{
    const char *old = g_hash_table_lookup(state->variables, name);
    g_autofree char *longer = old && *old ? g_strconcat(old, ";", item, NULL) : g_strdup(item);

    cmake_set(state, name, longer);
}

static void run_set(struct cmake_state *state, const GArray *words)
{
    const char *name = word(words, 0);

    if (strings_contain(words, "CACHE") && !strings_contain(words, "FORCE") &&
        g_hash_table_contains(state->variables, name))
        return;
    cmake_set(state, name, "");
    for (guint i = 1; i < LENGTH(words); i++) {
        if (strcmp(word(words, i), "CACHE") == 0 || strcmp(word(words, i), "PARENT_SCOPE") == 0)
            break;
        append_item(state, name, word(words, i));
    }
}

static void run_option(struct cmake_state *state, const GArray *words)
{
    if (!g_hash_table_contains(state->variables, word(words, 0)))
        cmake_set(state, word(words, 0), word(words, 2));
}

static void run_list(struct cmake_state *state, const GArray *words)
{
    const char *name = word(words, 1);
    const char *old = g_hash_table_lookup(state->variables, name);

    if (strcmp(word(words, 0), "APPEND") == 0) {
        for (guint i = 2; i < LENGTH(words); i++)
            append_item(state, name, word(words, i));
    } else if (old && strcmp(word(words, 0), "REMOVE_ITEM") == 0) {
        g_auto(GStrv) items = g_strsplit(old, ";", -1);

        cmake_set(state, name, "");
        for (char **item = items; *item; item++)
            if (!strings_contain(words, *item))
                append_item(state, name, *item);
    }
}

/* Only the last part of a pattern may hold a wildcard when it is recursive. */
static void append_matches(struct cmake_state *state, const char *name, const char *pattern,
                           bool recursive)
{
    /* The current folder's own name may have brackets, which are not wildcards to CMake's user. */
    g_auto(GStrv) parts = g_strsplit(recursive ? path_parent(pattern) : pattern, "[", -1);
    g_autofree char *escaped = g_strjoinv("\\[", parts);
    glob_t found = {0};

    if (glob(escaped, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            g_autoptr(GArray) below = recursive ? layout_sources(found.gl_pathv[i], ".") : NULL;

            if (!recursive)
                append_item(state, name, found.gl_pathv[i]);
            EACH (const char *, path, below)
                if (g_pattern_match_simple(name_of(pattern), name_of(*path)))
                    append_item(state, name, path_join(found.gl_pathv[i], *path));
        }
    }
    globfree(&found);
}

static void run_file(struct cmake_state *state, const GArray *words)
{
    const char *root = g_hash_table_lookup(state->variables, "CMAKE_SOURCE_DIR");

    if (!g_str_has_prefix(word(words, 0), "GLOB"))
        return;
    cmake_set(state, word(words, 1), "");
    for (guint i = 2; i < LENGTH(words); i++) {
        const char *pattern = cmake_path(state, word(words, i));

        if (path_below(root, pattern))
            append_matches(state, word(words, 1), pattern, strcmp(word(words, 0), "GLOB") != 0);
    }
}

static void run_aux_source_directory(struct cmake_state *state, const GArray *words)
{
    append_matches(state, word(words, 1), path_join(cmake_path(state, word(words, 0)), "*.c*"),
                   false);
}

enum setting {
    SETTING_SOURCE,
    SETTING_INCLUDE_DIR,
    SETTING_DEFINE,
    SETTING_OPTION,
    SETTING_LIBRARY,
};

/* A word of $<$<COMPILE_LANGUAGE:ASC>:options>, without what it has of that wrapping. */
static const char *for_kernel_language(const char *text)
{
    static const char opening[] = "$<$<COMPILE_LANGUAGE:ASC>:";
    bool opens = g_str_has_prefix(text, opening);
    bool closes = g_str_has_suffix(text, ">") && (opens || g_str_has_prefix(text, "--"));

    text += opens ? strlen(opening) : 0;
    return internf("%.*s", (int)strlen(text) - closes, text);
}

static void add_setting(const struct cmake_state *state, struct cmake_target *target,
                        enum setting setting, const char *text)
{
    static const char *const keywords[] = {"",       "PRIVATE", "PUBLIC", "INTERFACE", "SYSTEM",
                                           "BEFORE", "AFTER",   "STATIC", "SHARED",    NULL};

    text = for_kernel_language(text);
    if (g_strv_contains(keywords, text) || strstr(text, "$<"))
        return;
    if (setting == SETTING_SOURCE)
        strings_add(&target->sources, cmake_path(state, text));
    else if (setting == SETTING_LIBRARY)
        strings_add_once(&target->libraries, text);
    else if (g_str_has_prefix(text, "--npu-arch="))
        target->architecture = intern(strchr(text, '=') + 1);
    else if (setting == SETTING_INCLUDE_DIR)
        strings_add_once(&target->include_dirs, cmake_path(state, text));
    else if (g_str_has_prefix(text, "-I") && text[2])
        strings_add_once(&target->include_dirs, cmake_path(state, text + 2));
    else if (g_str_has_prefix(text, "-D") && text[2])
        strings_add_once(&target->defines, text + 2);
    else if (setting == SETTING_DEFINE && *text != '-')
        strings_add_once(&target->defines, text);
    else if (strstr(text, "--cce-auto-sync"))
        target->auto_sync_off = strstr(text, "--cce-auto-sync=off") != NULL;
}

static struct cmake_target *named_target(struct cmake_state *state, const char *name)
{
    struct cmake_target named = {.name = name};

    EACH (struct cmake_target, target, state->targets)
        if (target->name == name)
            return target;
    return APPEND(&state->targets, &named);
}

static void run_add_executable(struct cmake_state *state, const GArray *words)
{
    named_target(state, word(words, 0))->is_executable = true;
}

/* msopgen's: the options of one operator type, or of all. */
static void run_ops_compile_options(struct cmake_state *state, const GArray *words)
{
    if (state->operator_type && !strings_contain(words, state->operator_type) &&
        !strings_contain(words, "ALL"))
        return;
    EACH (const char *, option, words)
        add_setting(state, state->folder_settings, SETTING_OPTION, *option);
}

/* That of CANN's operator libraries, which may be for other chips only. */
static void run_kernel_sources(struct cmake_state *state, const GArray *words)
{
    if (strings_contain(words, "COMPUTE_UNITS") && !strings_contain(words, "ascend910b"))
        return;
    for (guint i = 0; i < LENGTH(words); i++) {
        if (strcmp(word(words, i), "AUTO_SYNC") == 0)
            state->folder_settings->auto_sync_off =
                !g_ascii_strcasecmp(word(words, i + 1), "false");
        add_setting(state, state->folder_settings, SETTING_OPTION, word(words, i));
    }
}

static const struct {
    const char *name;
    void (*run)(struct cmake_state *state, const GArray *words);
} special_commands[] = {
    {"set", run_set},
    {"option", run_option},
    {"list", run_list},
    {"aux_source_directory", run_aux_source_directory},
    {"file", run_file},
    {"add_executable", run_add_executable},
    {"add_ops_compile_options", run_ops_compile_options},
    {"add_kernel_sources", run_kernel_sources},
};

static const struct {
    const char *name;
    enum setting setting;
    bool names_target; /* else it is for the whole folder */
} setting_commands[] = {
    {"add_executable", SETTING_SOURCE, true},
    {"add_library", SETTING_SOURCE, true},
    {"ascendc_library", SETTING_SOURCE, true},
    {"pybind11_add_module", SETTING_SOURCE, true},
    {"target_sources", SETTING_SOURCE, true},
    {"target_link_libraries", SETTING_LIBRARY, true},
    {"target_include_directories", SETTING_INCLUDE_DIR, true},
    {"ascendc_include_directories", SETTING_INCLUDE_DIR, true},
    {"include_directories", SETTING_INCLUDE_DIR, false},
    {"target_compile_definitions", SETTING_DEFINE, true},
    {"ascendc_compile_definitions", SETTING_DEFINE, true},
    {"add_compile_definitions", SETTING_DEFINE, false},
    {"target_compile_options", SETTING_OPTION, true},
    {"ascendc_compile_options", SETTING_OPTION, true},
    {"add_compile_options", SETTING_OPTION, false},
    {"add_definitions", SETTING_OPTION, false},
};

void cmake_execute(struct cmake_state *state, const char *name, const GArray *words)
{
    if (!LENGTH(words))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(special_commands); i++)
        if (strcmp(special_commands[i].name, name) == 0)
            special_commands[i].run(state, words);
    for (size_t i = 0; i < G_N_ELEMENTS(setting_commands); i++) {
        if (strcmp(setting_commands[i].name, name) != 0)
            continue;

        bool named = setting_commands[i].names_target;
        struct cmake_target *target =
            named ? named_target(state, word(words, 0)) : state->folder_settings;

        for (guint next = named; next < LENGTH(words); next++)
            add_setting(state, target, setting_commands[i].setting, word(words, next));
    }
}
