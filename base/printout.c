#include "base/printout.h"

#include "base/text.h"

#include <string.h>

enum { LINE_CHARACTERS = 600 };

char *printout_plain(const char *text)
{
    g_autoptr(GRegex) colour = g_regex_new("\\e\\[[0-9;]*[A-Za-z]|\\r", REGEX_BYTES, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    return g_regex_replace_literal(colour, valid, -1, 0, "", 0, NULL);
}

const char *printout_shorten(const char *line)
{
    if (g_utf8_strlen(line, -1) <= LINE_CHARACTERS)
        return intern(line);
    return internf("%.*s...", (int)(g_utf8_offset_to_pointer(line, LINE_CHARACTERS) - line), line);
}

const char *printout_tail(const char *text, int count)
{
    g_autofree char *plain = printout_plain(text);
    g_autoptr(GString) tail = g_string_new(NULL);

    for (char *end = strchr(plain, '\0'); count > 0 && end > plain; *end = '\0') {
        char *before = memrchr(plain, '\n', (size_t)(end - plain));
        const char *line = g_strchomp(before ? before + 1 : plain);

        if (*line) {
            g_string_prepend(tail, tail->len ? "\n" : "");
            g_string_prepend(tail, printout_shorten(line));
            count--;
        }
        end = before ? before : plain;
    }
    return intern(tail->str);
}

const char *printout_after(const char *ending, const char *text)
{
    const char *tail = printout_tail(text, PRINTOUT_LINES);

    return *tail ? internf("%s. Its last lines:\n%s", ending, tail)
                 : internf("%s, and printed nothing", ending);
}
