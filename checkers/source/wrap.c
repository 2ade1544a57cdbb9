/* Breaks the lines that an edit has made too long, the way that a person would. */
#include "checkers/source/build.h"
#include "checkers/source/edit.h"

enum { NARROWEST_PAGE = 100, WIDEST_PAGE = 120, MAX_NESTING = 16 };

/* A blank at which a line may be broken. */
struct gap {
    size_t at;
    size_t indent; /* the column at which the rest goes on; 0 for a level deeper than the line */
    int cost;
};

/* The brackets that are open, by the column of what follows each. */
struct brackets {
    size_t columns[MAX_NESTING];
    int depth;
};

static void note_bracket(struct brackets *open, const char *line, size_t at)
{
    if (strchr("([{", line[at]) && open->depth < MAX_NESTING)
        open->columns[open->depth++] = at + 1;
    else if (strchr(")]}", line[at]) && open->depth > 0)
        open->depth--;
}

/* Lists part first, then choices, then assignments, then sums. Negative where nothing parts. */
static int cost_of(const char *blank)
{
    /* Within "Kernel<T, U>::Init". */
    if (g_str_has_prefix(blank + strcspn(blank, "<>("), ">::"))
        return -1;
    if (blank[-1] == ',' || blank[-1] == ';' || g_str_has_prefix(blank - 2, "&&") ||
        g_str_has_prefix(blank - 2, "||"))
        return 0;
    if (g_str_has_prefix(blank - 2, " ="))
        return 1;
    if (g_str_has_prefix(blank, " ? ") || g_str_has_prefix(blank, " : "))
        return 2;
    return blank[-2] == ' ' && strchr("+-*/", blank[-1]) ? 3 : -1;
}

/* The last of the outermost gaps within the page. `open` is left as it stands there. */
static struct gap best_gap(const char *line, size_t page, struct brackets *open)
{
    struct gap best = {.cost = INT_MAX};
    struct brackets now = *open;
    char quote = 0;

    for (size_t at = strspn(line, " \t"); line[at] && at <= page; at++) {
        if (quote) {
            if (line[at] == quote)
                quote = 0;
        } else if (line[at] == '"' || line[at] == '\'') {
            quote = line[at];
        } else if (line[at] == ' ' && at > 2 && cost_of(line + at) >= 0) {
            struct gap gap = {at, now.depth ? now.columns[now.depth - 1] : 0,
                              4 * now.depth + cost_of(line + at)};
            if (gap.cost <= best.cost) {
                best = gap;
                *open = now;
            }
        } else {
            note_bracket(&now, line, at);
        }
    }
    return best;
}

static void append_wrapped(GString *out, const struct source_file *file, const char *text,
                           size_t page)
{
    g_autoptr(GString) line = g_string_new(text);
    g_autofree char *margin = g_strndup(text, strspn(text, " \t"));
    struct brackets open = {0};

    while (strcspn(line->str, "\r") > page) {
        struct gap gap = best_gap(line->str, page, &open);
        const char *indent = gap.indent
                                 ? internf("%s%*s", margin, (int)(gap.indent - strlen(margin)), "")
                                 : internf("%s%s", margin, file_indent_unit(file));

        if (gap.at <= strlen(indent))
            break;
        g_string_append_printf(out, "%.*s%s", (int)gap.at, line->str, file_line_end(file));
        g_string_erase(line, 0, (gssize)gap.at + 1);
        g_string_prepend(line, indent);
    }
    g_string_append(out, line->str);
}

/* A break could change the meaning of a directive, a comment or an escape. */
static bool is_plain_code(const char *line)
{
    return !strpbrk(line, "#\\") && !strstr(line, "//") && !strstr(line, "/*") &&
           line[strspn(line, " \t")] != '*';
}

void wrap_new_lines(const struct source_file *file, GString *content)
{
    if (strlen(content->str) != content->len)
        return;
    g_auto(GStrv) old_lines = g_strsplit(file->text, "\n", 0);
    g_auto(GStrv) lines = g_strsplit(content->str, "\n", 0);
    size_t page = NARROWEST_PAGE;

    for (char **line = old_lines; *line; line++)
        if (is_plain_code(*line) && strcspn(*line, "\r") > NARROWEST_PAGE)
            page = WIDEST_PAGE;
    g_string_truncate(content, 0);
    for (char **line = lines; *line; line++) {
        bool is_continued = line > lines && strchr(line[-1], '\\');

        if (line > lines)
            g_string_append_c(content, '\n');
        if (strlen(*line) > page && is_plain_code(*line) && !is_continued &&
            !g_strv_contains((const char *const *)old_lines, *line))
            append_wrapped(content, file, *line, page);
        else
            g_string_append(content, *line);
    }
}
