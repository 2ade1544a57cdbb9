#include "checkers/excerpt.h"

#include <string.h>

enum { MOST_LINES = 3, MOST_CHARACTERS = 200 };

static char *to_utf8(const char *bytes, size_t size)
{
    char *converted = g_utf8_validate_len(bytes, size, NULL) || memchr(bytes, '\0', size)
                          ? NULL
                          : g_convert(bytes, (gssize)size, "UTF-8", "GB18030", NULL, NULL, NULL);

    return converted ? converted : g_utf8_make_valid(bytes, (gssize)size);
}

/* Format characters are the BOM, and those that turn the direction of writing. */
static void append_safely(GString *line, gunichar character)
{
    GUnicodeType type = g_unichar_type(character);

    if (character == '\t')
        g_string_append(line, "    ");
    else if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
             type == G_UNICODE_PARAGRAPH_SEPARATOR)
        g_string_append_c(line, ' ');
    else if (type != G_UNICODE_FORMAT)
        g_string_append_unichar(line, character);
}

const char *excerpt_of(const char *bytes, size_t size)
{
    g_autofree char *text = to_utf8(bytes, size);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *at = g_strchomp(text);

    for (int count = 0; *at && count < MOST_CHARACTERS; count++, at = g_utf8_next_char(at))
        append_safely(line, g_utf8_get_char(at));
    return internf("%s%s", line->str, *at ? "..." : "");
}

static int last_line_quoted(const struct source_file *file, int first)
{
    int last = first;
    int depth = 0;

    for (const struct token *token = file->tokens; token < file->tokens + file->token_count;
         token++) {
        if (token->line < first || token->kind == TOKEN_END)
            continue;
        if (token->line >= first + MOST_LINES || (token->line > last && depth <= 0))
            break;
        last = token->line;
        if (token->kind == TOKEN_SIGN)
            depth += (*token->text == '(') - (*token->text == ')');
    }
    return last;
}

static const char *quote_lines(const struct source_file *file, int first)
{
    g_autoptr(GArray) lines = NULL;
    const char *end = file->text + file->size;
    const char *start = file->text;
    int last = last_line_quoted(file, first);

    for (int line = 1; line <= last && start < end; line++) {
        const char *stop = memchr(start, '\n', (size_t)(end - start));

        stop = stop ? stop : end;
        if (line >= first)
            strings_add(&lines, excerpt_of(start, (size_t)(stop - start)));
        start = stop + 1;
    }
    return lines ? strings_join(lines, "\n") : NULL;
}

const char *excerpt_at(const struct source_model *source, struct location at)
{
    for (size_t i = 0; at.line > 0 && i < source_file_count(source); i++)
        if (g_strcmp0(source_file_at(source, i)->path, at.file) == 0)
            return quote_lines(source_file_at(source, i), at.line);
    return NULL;
}
