#include "workspace/instructions.h"

#include "base/files.h"
#include "base/text.h"
#include "workspace/outline.h"

#include <string.h>

/* Up to a comment, a redirection or the next command. */
#define COMMAND_WORDS "((?:[ \\t]+[^\\s#;&|<>`]+(?![^\\s#;&|`]))*)"

static const char *const instruction_files[] = {"run.sh", "README.md", "README_en.md"};

char *instructions_read(const char *folder)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(instruction_files); i++) {
        g_autoptr(GBytes) content = file_read(path_join(folder, instruction_files[i]), NULL);

        if (content)
            g_string_append_printf(text, "%s\n", (const char *)g_bytes_get_data(content, NULL));
    }
    return g_string_free(text, false);
}

const char *variables_get(const GArray *variables, const char *name)
{
    const char *prefix = internf("%s=", name);

    EACH (const char *, variable, variables)
        if (g_str_has_prefix(*variable, prefix))
            return *variable + strlen(prefix);
    return NULL;
}

static const char *value_of(const char *text, const GArray *variables, const char *name)
{
    const char *value = variables_get(variables, name);

    if (value && *value)
        return value;
    return *name ? code_match(text, internf("^[ \\t]*(?:export )?%s=\"?([\\w.-]+)", name)) : NULL;
}

/* NULL if it has a variable that is not known. */
static const char *expand(const char *text, const GArray *variables, const char *word)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\$\\{?(\\w*)\\}?", word, REGEX_BYTES, 0);
    const char *expanded = "";

    for (int i = 0; expanded && parts[i]; i++) {
        const char *part = i % 2 ? value_of(text, variables, parts[i]) : parts[i];

        expanded = part ? internf("%s%s", expanded, part) : NULL;
    }
    return expanded;
}

bool instructions_find(const char *text, const char *start, const char *name,
                       const GArray *variables, GArray **arguments)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    const char *rest = code_match(text, internf("%s%s(?![\\w.])" COMMAND_WORDS, start, escaped));
    g_auto(GStrv) words = NULL;
    bool follows_option = false;

    if (!rest)
        return false;
    g_shell_parse_argv(rest, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        const char *expanded = expand(text, variables, *word);

        if (expanded)
            strings_add(arguments, expanded);
        else if (follows_option && **word != '-')
            g_array_set_size(*arguments, (*arguments)->len - 1);
        follows_option = expanded && *expanded == '-' && !strchr(expanded, '=');
    }
    return true;
}
