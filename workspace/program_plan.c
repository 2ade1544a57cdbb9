/* Finds a program's scripts by their names, and their arguments in the commands that the project
 * gives its readers. Those commands are only ever read as words, never run. */
#include "workspace/program_plan.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/outline.h"

#include <string.h>

#define PREPARE_NAME "^(gen|generate|make)_?(\\w+_)?(data|golden|input)\\w*\\.py$"
#define CHECK_NAME "^(verify|check|compare)\\w*\\.py$"
/* Up to a comment, a redirection or the next command. */
#define COMMAND_WORDS "((?:[ \\t]+[^\\s#;&|<>`]+(?![^\\s#;&|`]))*)"

static const char *const script_folders[] = {"scripts", ".", "script", "test", "tests"};
static const char *const instruction_files[] = {"run.sh", "README.md", "README_en.md"};

struct planner {
    const struct program_choice *choice;
    const struct program_setup *setup;
    GString *instructions;
};

static const char *in_folder(const struct planner *planner, const char *name)
{
    g_autofree char *path =
        g_canonicalize_filename(name, path_join(planner->choice->root, planner->choice->folder));

    return intern(path);
}

static void append_file(GString *text, const char *path)
{
    g_autoptr(GBytes) content = file_read(path, NULL);

    if (content)
        g_string_append_printf(text, "%s\n", (const char *)g_bytes_get_data(content, NULL));
}

static const char *first_match(const char *text, const char *pattern)
{
    g_autoptr(GArray) matches = code_matches(text, pattern);

    return matches ? *AT(matches, const char *, 0) : NULL;
}

/* What the build has for it comes first, so that scripts and program are of one scenario. */
static const char *variable_value(const struct planner *planner, const char *name)
{
    const char *prefix = internf("%s=", name);

    EACH (const char *, variable, planner->setup->variables)
        if (g_str_has_prefix(*variable, prefix))
            return *variable + strlen(prefix);
    return first_match(planner->instructions->str,
                       internf("^[ \\t]*(?:export )?%s=\"?([\\w.-]+)", name));
}

/* NULL if it has a variable that is not known. */
static const char *expand(const struct planner *planner, const char *word)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\$\\{?(\\w*)\\}?", word, G_REGEX_RAW, 0);
    const char *expanded = "";

    for (int i = 0; parts[i]; i++) {
        const char *part = i % 2 ? variable_value(planner, parts[i]) : parts[i];

        if (!part || (i % 2 && !*parts[i]))
            return NULL;
        expanded = internf("%s%s", expanded, part);
    }
    return expanded;
}

/* A word that cannot be expanded is left out, and with it the option whose value it is. */
static GArray *split_command(const struct planner *planner, const char *text)
{
    g_auto(GStrv) words = NULL;
    GArray *arguments = NULL;
    bool follows_option = false;

    g_shell_parse_argv(text, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        const char *expanded = expand(planner, *word);

        if (expanded)
            strings_add(&arguments, expanded);
        else if (follows_option && **word != '-')
            g_array_set_size(arguments, arguments->len - 1);
        follows_option = expanded && *expanded == '-' && !strchr(expanded, '=');
    }
    return arguments;
}

/* The arguments in the first command that begins as the pattern `start` says; NULL for none. */
static const char *documented_words(const struct planner *planner, const char *start,
                                    const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);

    return first_match(planner->instructions->str,
                       internf("%s%s(?![\\w.])" COMMAND_WORDS, start, escaped));
}

/* SCENARIO_NUM and -scenarioNum are one name. */
static const char *letters_of(const char *name)
{
    g_autoptr(GString) letters = g_string_new(NULL);

    for (; *name && *name != '='; name++)
        if (g_ascii_isalnum(*name))
            g_string_append_c(letters, g_ascii_tolower(*name));
    return intern(letters->str);
}

/* The script's options that are named like one of the build's variables. */
static GArray *options_for_variables(const struct planner *planner, const char *path)
{
    g_autoptr(GString) code = g_string_new(NULL);
    GArray *arguments = NULL;

    append_file(code, path);

    g_autoptr(GArray) options = code_matches(code->str, "add_argument\\(\\s*[\"'](-[\\w-]+)");

    EACH (const char *, option, options)
        EACH (const char *, variable, planner->setup->variables)
            if (strchr(*variable, '=') && letters_of(*variable) == letters_of(*option)) {
                strings_add(&arguments, internf("%s%s", *option, strchr(*variable, '=')));
                break;
            }
    return arguments;
}

static const char *script_named(const struct planner *planner, const char *pattern)
{
    for (size_t i = 0; i < G_N_ELEMENTS(script_folders); i++) {
        const char *folder = in_folder(planner, script_folders[i]);
        g_autoptr(GArray) names = folder_list(folder);

        EACH (const char *, name, names)
            if (g_regex_match_simple(pattern, *name, G_REGEX_RAW, 0))
                return path_join(folder, *name);
    }
    return NULL;
}

static struct script find_script(const struct planner *planner, const char *pattern)
{
    const char *path = script_named(planner, pattern);

    if (!path)
        return (struct script){0};

    const char *words = documented_words(planner, "python[\\d.]*[ \\t]+\\S*?", name_of(path));

    return (struct script){path_below(planner->choice->root, path),
                           words ? split_command(planner, words)
                                 : options_for_variables(planner, path),
                           words != NULL};
}

static bool read_script(const struct planner *planner, const struct stated_words *stated, int line,
                        const char *pattern, struct script *script, GError **err)
{
    if (!stated->is_stated)
        *script = find_script(planner, pattern);
    if (!stated->words)
        return true;
    *script = (struct script){*AT(stated->words, const char *, 0), g_array_copy(stated->words),
                              stated->words->len > 1};
    g_array_remove_index(script->arguments, 0);
    if (!g_str_has_suffix(script->path, ".py") ||
        !path_is_file(path_join(planner->choice->root, script->path)))
        return fail_at(err, STATUS_BAD_INPUT, intern(CONFIG_FILE), line,
                       "%s is not a Python script; 'prepare' and 'check' begin with the path of "
                       "one from the project root, %s",
                       script->path, planner->choice->root);
    return true;
}

static GArray *program_arguments(const struct planner *planner, const struct stated_words *stated)
{
    const char *executable = planner->setup->executable;
    const char *words = executable ? documented_words(planner, "^[ \\t]*\\./", executable) : NULL;

    if (stated->is_stated)
        return stated->words ? g_array_copy(stated->words) : NULL;
    return words ? split_command(planner, words) : NULL;
}

bool program_plan_read(struct program_plan *plan, const struct program_choice *choice,
                       const struct operator_settings *settings, const struct program_setup *setup,
                       GError **err)
{
    static const struct operator_settings no_settings;
    g_autoptr(GString) instructions = g_string_new(NULL);
    struct planner planner = {choice, setup, instructions};

    settings = settings ? settings : &no_settings;
    for (size_t i = 0; i < G_N_ELEMENTS(instruction_files); i++)
        append_file(instructions, in_folder(&planner, instruction_files[i]));
    *plan = (struct program_plan){
        .arguments = program_arguments(&planner, &settings->arguments),
        .run_folder =
            first_match(instructions->str, "python[\\d.]*[ \\t]+(\\.\\./)") ? "build" : ".",
        .other_architecture = setup->other_architecture,
    };
    return read_script(&planner, &settings->prepare, settings->line, PREPARE_NAME, &plan->prepare,
                       err) &&
           read_script(&planner, &settings->check, settings->line, CHECK_NAME, &plan->check, err);
}

void program_plan_clear(struct program_plan *plan)
{
    g_clear_pointer(&plan->prepare.arguments, g_array_unref);
    g_clear_pointer(&plan->check.arguments, g_array_unref);
    g_clear_pointer(&plan->arguments, g_array_unref);
}
