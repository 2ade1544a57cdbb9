/* Finds a program's scripts by their names, and their arguments in the commands that the project
 * gives its readers. */
#include "workspace/program_plan.h"

#include "base/files.h"
#include "workspace/file_kinds.h"
#include "workspace/instructions.h"
#include "workspace/outline.h"

#include <string.h>

#define PYTHON "python[\\d.]*[ \\t]+"

/* The likeliest first. A check_env.py or a check_format.py is about something else. */
static const char *const prepare_names[] = {
    "^(gen|generate|make)_?(\\w+_)?(data|golden|input)\\w*\\.py$", NULL};
static const char *const check_names[] = {
    "^(verify|check|compare)(_?(\\w+_)?(result|output|golden|data|precision|accuracy)\\w*)?\\.py$",
    "^(verify|compare)\\w*\\.py$", NULL};
static const char *const script_folders[] = {"scripts", ".", "script", "test", "tests"};

struct planner {
    const struct program_choice *choice;
    const struct program_setup *setup;
    const char *instructions;
};

static const char *in_folder(const struct planner *planner, const char *name)
{
    g_autofree char *path =
        g_canonicalize_filename(name, path_join(planner->choice->root, planner->choice->folder));

    return intern(path);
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
    g_autoptr(GBytes) code = file_read(path, NULL);
    GArray *arguments = NULL;
    g_autoptr(GArray) options = code_matches(code ? g_bytes_get_data(code, NULL) : "",
                                             "add_argument\\(\\s*[\"'](-[\\w-]+)");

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
            if (g_regex_match_simple(pattern, *name, REGEX_BYTES, 0))
                return path_join(folder, *name);
    }
    return NULL;
}

/* The build's variables come first, so that scripts and program are of one scenario. */
static struct script find_script(const struct planner *planner, const char *const *names)
{
    const char *path = NULL;
    struct script script = {0};

    for (; *names && !path; names++)
        path = script_named(planner, *names);
    if (!path)
        return script;
    script.path = path_below(planner->choice->root, path);
    script.has_arguments = instructions_find(planner->instructions, PYTHON "\\S*?", name_of(path),
                                             planner->setup->variables, &script.arguments);
    if (!script.has_arguments)
        script.arguments = options_for_variables(planner, path);
    return script;
}

static bool read_script(const struct planner *planner, const struct stated_words *stated, int line,
                        const char *const *names, struct script *script, GError **err)
{
    if (!stated->is_stated)
        *script = find_script(planner, names);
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
    const struct program_setup *setup = planner->setup;
    GArray *arguments = stated->words ? g_array_copy(stated->words) : NULL;

    if (!stated->is_stated && setup->executable)
        instructions_find(planner->instructions, "^[ \\t]*\\./", setup->executable,
                          setup->variables, &arguments);
    return arguments;
}

bool program_plan_read(struct program_plan *plan, const struct program_choice *choice,
                       const struct operator_settings *settings, const struct program_setup *setup,
                       GError **err)
{
    static const struct operator_settings no_settings;
    g_autofree char *instructions = instructions_read(path_join(choice->root, choice->folder));
    struct planner planner = {choice, setup, instructions};

    settings = settings ? settings : &no_settings;
    *plan = (struct program_plan){
        .arguments = program_arguments(&planner, &settings->arguments),
        .run_folder =
            g_regex_match_simple(PYTHON "\\.\\./", instructions, REGEX_BYTES, 0) ? "build" : ".",
        .other_architecture = setup->other_architecture,
    };
    return read_script(&planner, &settings->prepare, settings->line, prepare_names, &plan->prepare,
                       err) &&
           read_script(&planner, &settings->check, settings->line, check_names, &plan->check, err);
}

void program_plan_clear(struct program_plan *plan)
{
    g_clear_pointer(&plan->prepare.arguments, g_array_unref);
    g_clear_pointer(&plan->check.arguments, g_array_unref);
    g_clear_pointer(&plan->arguments, g_array_unref);
}
