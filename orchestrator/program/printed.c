#include "orchestrator/program/printed.h"

#include "base/text.h"

#include <string.h>

#define FAILURE "\\b(fail(ed|ure|s)?|mismatch(ed|es)?)\\b|\\[error\\]"
/* "no mismatch", "found 0 mismatches", "8 passed, 0 failed" and "mismatch count: 0 / 64"; but
 * neither "case 0 failed" nor "mismatch at index: 0". */
#define COUNT_OF_NONE                                                                              \
    "\\bno (\\w+ )?(fail|mismatch)\\w*|(?<![\\w.])0 (\\w+ )?(failures|mismatches)|"                \
    "(^|[,;:|(\\]]|passed|with)\\s*0 (\\w+ )?(fail|mismatch)\\w*|"                                 \
    "(fail|mismatch)\\w*( (?!(at|in|on|for|index|idx)\\b)\\w+)*\\s*[:=]\\s*0(\\.0+)?(?![\\w.])"
#define LACK "^usage:|no such file|index out of range|failed to (get|open|read)"

enum { LINE_LIMIT = 300, TAIL_LIMIT = 64 << 10 };

static const char *line_of(const char *start, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(start, (gssize)MIN(length, LINE_LIMIT));

    return intern(g_strstrip(valid));
}

/* A count of none excuses only itself: "0 failed, 3 mismatches" is a complaint. */
static bool complains(const GRegex *failure, const GRegex *none, const char *line, gssize length)
{
    if (!g_regex_match_full(failure, line, length, 0, 0, NULL, NULL))
        return false;

    g_autofree char *rest = g_regex_replace_literal(none, line, length, 0, " ", 0, NULL);

    return !rest || g_regex_match(failure, rest, 0, NULL);
}

const char *printed_complaint(const GString *printed)
{
    GRegexCompileFlags flags = REGEX_BYTES | G_REGEX_CASELESS;
    g_autoptr(GRegex) failure = g_regex_new(FAILURE, flags, 0, NULL);
    g_autoptr(GRegex) none = g_regex_new(COUNT_OF_NONE, flags, 0, NULL);
    const char *end = printed->str + printed->len;

    for (const char *line = printed->str; line < end;) {
        const char *next = memchr(line, '\n', (size_t)(end - line));
        gssize length = (next ? next : end) - line;

        if (complains(failure, none, line, length))
            return line_of(line, (size_t)length);
        line += length + 1;
    }
    return NULL;
}

bool printed_lacks_input(const GString *printed)
{
    return g_regex_match_simple(LACK, printed->str, REGEX_BYTES | G_REGEX_CASELESS, 0);
}

static size_t length_without_blanks(const GString *printed)
{
    size_t end = printed->len;

    while (end > 0 && g_ascii_isspace(printed->str[end - 1]))
        end--;
    return end;
}

static size_t tail_start(const GString *printed, size_t end, int lines)
{
    size_t start = end;

    while (start > 0 && end - start < TAIL_LIMIT &&
           (printed->str[start - 1] != '\n' || --lines > 0))
        start--;
    return start;
}

const char *printed_last_line(const GString *printed)
{
    size_t end = length_without_blanks(printed);
    size_t start = tail_start(printed, end, 1);

    return line_of(printed->str + start, end - start);
}

char *printed_tail(const GString *printed, int most)
{
    size_t end = length_without_blanks(printed);
    size_t start = tail_start(printed, end, most);
    g_autofree char *valid = g_utf8_make_valid(printed->str + start, (gssize)(end - start));

    return g_strconcat(start ? "...\n" : "", valid, NULL);
}
