/* Commands, variable references and conditions of the CMake language. */
#include "workspace/cmake_syntax.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

#define EXPANSION_LIMIT (1 << 20)
#define NESTING_LIMIT 32

static const char *skip_comment(const char *at)
{
    if (at[1] != '[' || at[2 + strspn(at + 2, "=")] != '[')
        return strchrnul(at, '\n');

    const char *close = internf("]%.*s]", (int)strspn(at + 2, "="), at + 2);
    const char *end = strstr(at, close);
    return end ? end + strlen(close) : strchr(at, '\0');
}

static const char *parse_argument(const char *at, GArray **arguments)
{
    g_autoptr(GString) text = g_string_new("");
    struct cmake_argument argument = {.quoted = *at == '"'};

    for (bool in_quotes = false; *at && (in_quotes || !strchr(" \t\r\n()#", *at)); at++) {
        if (*at == '"') {
            in_quotes = !in_quotes;
            if (argument.quoted)
                continue;
        }
        at += *at == '\\' && at[1];
        g_string_append_c(text, *at);
    }
    argument.text = intern(text->str);
    APPEND(arguments, &argument);
    return at;
}

/* `at` is just inside the opening bracket. */
static const char *parse_arguments(const char *at, GArray **arguments)
{
    for (int depth = 1; *(at += strspn(at, " \t\r\n"));) {
        if (*at == '#') {
            at = skip_comment(at);
        } else if (*at == '(' || *at == ')') {
            struct cmake_argument bracket = {.text = *at == '(' ? "(" : ")"};

            depth += *at++ == '(' ? 1 : -1;
            if (depth == 0)
                break;
            APPEND(arguments, &bracket);
        } else {
            at = parse_argument(at, arguments);
        }
    }
    return at;
}

GArray *cmake_parse(const char *path)
{
    g_autoptr(GBytes) content = file_read(path, NULL);
    GArray *commands = NULL;

    for (const char *at = content ? g_bytes_get_data(content, NULL) : ""; *at;) {
        size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        const char *open = at + length + strspn(at + length, " \t");

        if (length && *open == '(') {
            g_autofree char *name = g_ascii_strdown(at, (gssize)length);
            struct cmake_command command = {.name = intern(name)};

            at = parse_arguments(open + 1, &command.arguments);
            APPEND(&commands, &command);
        } else {
            at = *at == '#' ? skip_comment(at) : at + MAX(length, 1);
        }
    }
    return commands;
}

void cmake_commands_free(GArray **commands)
{
    EACH (struct cmake_command, command, *commands)
        g_clear_pointer(&command->arguments, g_array_unref);
    g_clear_pointer(commands, g_array_unref);
}

/* Each closing brace ends the last reference that was opened, so they may nest. The environment
 * is left empty, so that a recipe depends on the project alone. */
static char *substitute(const char *text, GHashTable *variables)
{
    GString *result = g_string_new("");
    size_t opened[NESTING_LIMIT];
    int depth = 0;

    for (; *text && result->len < EXPANSION_LIMIT; text++) {
        if (depth < NESTING_LIMIT &&
            (g_str_has_prefix(text, "${") || g_str_has_prefix(text, "$ENV{"))) {
            opened[depth++] = result->len;
            g_string_append(result, text[1] == '{' ? "" : "$ENV ");
            text = strchr(text, '{');
        } else if (*text == '}' && depth > 0) {
            const char *value = g_hash_table_lookup(variables, result->str + opened[--depth]);

            g_string_append(g_string_truncate(result, opened[depth]), value ? value : "");
        } else {
            g_string_append_c(result, *text);
        }
    }
    return g_string_free(result, FALSE);
}

GArray *cmake_expand(const struct cmake_command *command, GHashTable *variables)
{
    GArray *words = NULL;

    EACH (const struct cmake_argument, argument, command->arguments) {
        g_autofree char *text = substitute(argument->text, variables);
        g_auto(GStrv) items = argument->quoted ? NULL : g_strsplit(text, ";", -1);

        if (argument->quoted)
            strings_add(&words, text);
        for (char **item = items; item && *item; item++)
            if (**item)
                strings_add(&words, *item);
    }
    return words;
}

struct condition {
    const GArray *words;
    guint next;
    GHashTable *variables;
};

static const char *peek(const struct condition *condition)
{
    return condition->next < LENGTH(condition->words)
               ? *AT(condition->words, const char *, condition->next)
               : "";
}

static const char *take(struct condition *condition)
{
    const char *word = peek(condition);

    condition->next++;
    return word;
}

static bool take_if(struct condition *condition, const char *word)
{
    return strcmp(peek(condition), word) == 0 && take(condition);
}

static const char *value_of(const struct condition *condition, const char *word)
{
    const char *value = g_hash_table_lookup(condition->variables, word);

    return value ? value : word;
}

static bool is_true(const struct condition *condition, const char *word)
{
    const char *value = g_hash_table_lookup(condition->variables, word);
    GRegexCompileFlags flags = G_REGEX_CASELESS | REGEX_BYTES;

    if (value)
        return !g_regex_match_simple("^(|0|OFF|NO?|FALSE|IGNORE|.*NOTFOUND)$", value, flags, 0);
    return g_regex_match_simple("^([1-9]\\d*|ON|Y|YES|TRUE)$", word, flags, 0);
}

static bool matches(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, REGEX_BYTES, 0, NULL);

    return regex && g_regex_match(regex, text, 0, NULL);
}

static bool comparison(struct condition *condition)
{
    static const char *const ends[] = {"", ")", "AND", "OR", NULL};
    const char *left = take(condition);

    if (strcmp(left, "DEFINED") == 0)
        return g_hash_table_contains(condition->variables, take(condition));
    if (strcmp(left, "EXISTS") == 0 || strcmp(left, "IS_DIRECTORY") == 0) {
        const char *path = take(condition);
        return g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS);
    }
    if (g_strv_contains(ends, peek(condition)))
        return is_true(condition, left);

    const char *test = take(condition);
    const char *right = take(condition);

    if (strcmp(test, "MATCHES") == 0)
        return matches(value_of(condition, left), right);
    return (strcmp(test, "STREQUAL") == 0 || strcmp(test, "EQUAL") == 0) &&
           strcmp(value_of(condition, left), value_of(condition, right)) == 0;
}

static bool junction(struct condition *condition, int depth);

static bool operand(struct condition *condition, int depth)
{
    bool negated = false;
    bool value;

    while (take_if(condition, "NOT"))
        negated = !negated;
    if (depth < NESTING_LIMIT && take_if(condition, "(")) {
        value = junction(condition, depth + 1);
        take_if(condition, ")");
    } else {
        value = comparison(condition);
    }
    return value != negated;
}

/* CMake gives AND and OR the same precedence. */
static bool junction(struct condition *condition, int depth)
{
    bool value = operand(condition, depth);

    for (;;) {
        if (take_if(condition, "AND"))
            value = operand(condition, depth) && value;
        else if (take_if(condition, "OR"))
            value = operand(condition, depth) || value;
        else
            return value;
    }
}

bool cmake_condition(const GArray *words, GHashTable *variables)
{
    struct condition condition = {.words = words, .variables = variables};

    return junction(&condition, 0);
}
