/* A rough reading of C++: comments, brackets, names and definitions. */
#include "workspace/outline.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

#define LAUNCH_PREFIX "aclrtlaunch_"

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static const char *skip_word(const char *at)
{
    while (is_word_byte(*at))
        at++;
    return at;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

/* An apostrophe between digits, as in 1'000, starts nothing. */
static bool starts_literal(const char *at)
{
    return *at == '"' || (*at == '\'' && at[1] && (at[1] == '\\' || at[2] == '\''));
}

const char *code_skip_literal(const char *quote)
{
    const char *at = quote + 1;

    for (; *at && *at != *quote && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == *quote);
}

const char *code_skip_brackets(const char *open)
{
    char close = *open == '(' ? ')' : '}';
    const char *at = open;

    for (int depth = 0; *at;) {
        if (starts_literal(at)) {
            at = code_skip_literal(at);
            continue;
        }
        depth += (*at == *open) - (*at == close);
        at++;
        if (depth == 0)
            break;
    }
    return at;
}

static bool is_directive(const char *at, const char *name)
{
    return *at == '#' && g_str_has_prefix(at + 1 + strspn(at + 1, " \t"), name);
}

/* The #else, #elif or #endif that ends the `#if 0` at `at`. */
static const char *skip_dead_block(const char *at)
{
    for (int depth = 0; *(at = skip_blanks(strchrnul(at, '\n')));) {
        if (depth == 0 && (is_directive(at, "el") || is_directive(at, "endif")))
            break;
        depth += is_directive(at, "if") - is_directive(at, "endif");
    }
    return at;
}

/* The end of the comment or dead block that starts at `at`; else `at`. */
static const char *skip_ignored(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (at[0] == '/' && at[1] == '*') {
        const char *close = strstr(at + 2, "*/");
        return close ? close + 2 : strchr(at, '\0');
    }
    return is_directive(at, "if 0") ? skip_dead_block(at) : at;
}

char *code_read(const char *path)
{
    g_autoptr(GBytes) content = file_read(path, NULL);
    char *code = g_strdup(content ? g_bytes_get_data(content, NULL) : "");

    for (char *at = code; *at;) {
        const char *end = skip_ignored(at);

        if (end == at)
            at += starts_literal(at) ? code_skip_literal(at) - at : 1;
        for (; at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
    return code;
}

/* Just past a qualified name, whose last part `*last` is. */
static const char *skip_qualified(const char *at, const char **last)
{
    do {
        *last = at;
        at = skip_word(at);
    } while (at[0] == ':' && at[1] == ':' && is_word_byte(at[2]) && (at += 2));
    return at;
}

static bool is_library_name(const char *at)
{
    return g_str_has_prefix(at, "at::") || g_str_has_prefix(at, "c10::") ||
           g_str_has_prefix(at, "std::") || g_str_has_prefix(at, "torch::");
}

void code_free_names(const char *start, const char *end, GArray **names)
{
    for (const char *at = start; at < end;) {
        if (!is_word_byte(*at)) {
            at = starts_literal(at) ? code_skip_literal(at) : at + 1;
            continue;
        }

        bool is_member = at > start && (at[-1] == '.' || at[-1] == '>');
        /* A project may put its operators in at::native, as torch does. */
        bool is_foreign = is_library_name(at) && !g_str_has_prefix(at, "at::native::");
        const char *last;

        at = skip_qualified(at, &last);
        if (!is_member && !is_foreign)
            strings_add(names, internf("%.*s", (int)(at - last), last));
    }
}

GArray *code_matches(const char *code, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, REGEX_BYTES | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GArray *found = NULL;

    for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        strings_add(&found, text);
    }
    return found;
}

const char *code_match(const char *code, const char *pattern)
{
    g_autoptr(GArray) found = code_matches(code, pattern);

    return found ? *AT(found, const char *, 0) : NULL;
}

GArray *code_includes(const char *code)
{
    return code_matches(code, "#\\s*include\\s*[\"<]([^\">\\n]+)[\">]");
}

/* The brace of the body that follows a parameter list, past `const` or `-> T`; or NULL. */
static const char *body_after(const char *at)
{
    at = skip_blanks(at);
    if (*at == ':' || *at == '-' || g_str_has_prefix(at, "const") ||
        g_str_has_prefix(at, "noexcept"))
        at += strcspn(at, ";{");
    return *at == '{' ? at : NULL;
}

static const char *skip_directive(const char *at)
{
    for (; *at && *at != '\n'; at++)
        if (*at == '\\')
            at += strspn(at + 1, "\r") + (at[1 + strspn(at + 1, "\r")] == '\n');
    return at;
}

/* Namespaces and extern "C" blocks are entered; every other block is stepped over. */
static void find_functions(const char *code, GArray **functions)
{
    bool opens_scope = false;

    for (const char *at = code; *at;) {
        const char *name = at;

        if (is_word_byte(*at)) {
            at = skip_word(at);

            int length = (int)(at - name);
            const char *next = skip_blanks(at);

            opens_scope |= length == 9 && g_str_has_prefix(name, "namespace");
            if (*next != '(')
                continue;
            at = code_skip_brackets(next);
            if (body_after(at)) {
                strings_add_once(functions, internf("%.*s", length, name));
                at = code_skip_brackets(body_after(at));
            }
        } else if (starts_literal(at)) {
            at = code_skip_literal(at);
            opens_scope = *skip_blanks(at) == '{';
        } else if (*at == '#') {
            at = skip_directive(at);
        } else {
            at = *at == '{' && !opens_scope ? code_skip_brackets(at) : at + 1;
            opens_scope &= *name != '{' && *name != ';';
        }
    }
}

static void find_words(const char *code, GHashTable *words)
{
    for (const char *at = code; *at; at++) {
        if (!is_word_byte(*at))
            continue;

        const char *start = g_str_has_prefix(at, LAUNCH_PREFIX) ? at + strlen(LAUNCH_PREFIX) : at;
        at = skip_word(at) - 1;
        g_hash_table_add(words, g_strndup(start, at + 1 - start));
    }
}

void outline_read(struct outline *outline, const char *root, const char *path)
{
    g_autofree char *code = code_read(path_join(root, path));

    *outline = (struct outline){
        .path = path,
        .entries = code_matches(code, "\\b__global__\\b[^(){};]*?\\bvoid\\b[\\s\\\\]*"
                                      "(?:__\\w+__[\\s\\\\]+)*(\\w+(?:\\s*##)?)"),
        .includes = code_includes(code),
        .words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    EACH (const char *, entry, outline->entries)
        if (g_str_has_suffix(*entry, "##"))
            *entry = internf("%.*s*", (int)(skip_word(*entry) - *entry), *entry);
    find_functions(code, &outline->functions);
    find_words(code, outline->words);
}

static gboolean word_matches(void *word, void *unused, void *pattern)
{
    (void)unused;
    return strncmp(word, pattern, strlen(pattern) - 1) == 0;
}

bool outline_mentions(const struct outline *outline, const char *name)
{
    if (g_str_has_suffix(name, "*"))
        return g_hash_table_find(outline->words, word_matches, (void *)name) != NULL;
    return g_hash_table_contains(outline->words, name);
}

void outlines_free(GArray **outlines)
{
    EACH (struct outline, outline, *outlines) {
        g_clear_pointer(&outline->functions, g_array_unref);
        g_clear_pointer(&outline->entries, g_array_unref);
        g_clear_pointer(&outline->includes, g_array_unref);
        g_hash_table_unref(outline->words);
    }
    g_clear_pointer(outlines, g_array_unref);
}
