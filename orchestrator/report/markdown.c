/* Documents as Markdown. Whatever the words hold, they stay words. */
#include "base/display.h"
#include "orchestrator/report/document.h"

#include <string.h>

/* Only what could start markup is escaped, so that the file also reads well as plain text. */
static bool needs_escape(const char *text, const char *at)
{
    switch (*at) {
    case '_':
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    case '(':
    case ':':
        return at > text && at[-1] == ']';
    case '<':
    case '&':
        return at[1] != ' ';
    case '#':
    case '>':
        return at == text || (*at == '#' && at[-1] == ' ');
    case '-':
    case '+':
        return at == text && at[1] == ' ';
    default:
        return strchr("\\`*|~$", *at) != NULL;
    }
}

/* The backtick that closes a code span opened at `open`, or NULL if it opens none. */
static const char *span_end(const char *open)
{
    const char *close = strchr(open + 1, '`');

    return close && close > open + 1 && close[1] != '`' ? close : NULL;
}

static char *escape(const char *words, bool in_table)
{
    g_autofree char *text = display_clean(words);
    GString *out = g_string_new("");
    const char *close = NULL; /* of the code span that we are in */

    for (const char *at = text; *at; at++) {
        if (!close && *at == '`' && (at == text || at[-1] != '`'))
            close = span_end(at);
        if (close ? in_table && *at == '|' : needs_escape(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (at == close)
            close = NULL;
    }
    return g_string_free(out, FALSE);
}

static void write_row(GString *out, const struct block *table, char *const *cells,
                      const int *widths)
{
    for (guint i = 0; i < table->columns->len; i++) {
        int gap = MAX(widths[i] - display_width(cells[i]), 0);
        bool is_number = AT(table->columns, struct column, i)->is_number;

        g_string_append_printf(out, "| %*s%s%*s ", is_number ? gap : 0, "", cells[i],
                               is_number ? 0 : gap, "");
    }
    g_string_append(out, "|\n");
}

static void write_table(GString *out, const struct block *table, enum language language)
{
    enum { WIDEST_PADDED = 72 };
    guint count = table->columns->len;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autofree int *widths = g_new0(int, count);

    EACH (const struct column, column, table->columns)
        g_ptr_array_add(cells, escape(column->title.in[language], true));
    EACH (const struct text, cell, table->cells)
        g_ptr_array_add(cells, escape(cell->in[language], true));
    for (guint i = 0; i < cells->len; i++)
        widths[i % count] =
            MAX(widths[i % count], CLAMP(display_width(cells->pdata[i]), 3, WIDEST_PADDED));
    write_row(out, table, (char **)cells->pdata, widths);
    for (guint i = 0; i < count; i++) {
        g_autofree char *rule = g_strnfill((size_t)widths[i] - 1, '-');

        g_string_append_printf(out, "| %s%c ", rule,
                               AT(table->columns, struct column, i)->is_number ? ':' : '-');
    }
    g_string_append(out, "|\n");
    for (guint i = count; i < cells->len; i += count)
        write_row(out, table, (char **)cells->pdata + i, widths);
}

/* The fence is longer than any run of backticks in the code. */
static void write_code(GString *out, const struct block *block)
{
    g_autofree char *code = g_utf8_make_valid(block->text.in[0], -1);
    g_autoptr(GString) fence = g_string_new("```");

    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_autoptr(GString) fenced = g_string_new("");
    const char *indent = internf("%*s", block->indent, "");

    g_string_printf(fenced, "%s%s\n%s%s%s", fence->str, block->syntax, code,
                    g_str_has_suffix(code, "\n") ? "" : "\n", fence->str);
    g_string_replace(fenced, "\n", internf("\n%s", indent), 0);
    g_string_append_printf(out, "%s%s\n", indent, fenced->str);
}

/* Brackets would end the description early. */
static void write_image(GString *out, const struct block *block, enum language language)
{
    g_autofree char *words = g_strdelimit(g_strdup(block->text.in[language]), "[", '(');
    g_autofree char *description = escape(g_strdelimit(words, "]", ')'), false);
    g_autofree char *link = g_uri_escape_string(block->path, "/", false);

    g_string_append_printf(out, "![%s](%s)\n", description, link);
}

static void write_words(GString *out, const struct block *block, enum language language)
{
    g_autofree char *words = escape(block->text.in[language], false);

    if (block->kind == BLOCK_HEADING)
        g_string_append_printf(out, "%.*s ", block->number, "######");
    else if (block->kind == BLOCK_ITEM && block->number)
        g_string_append_printf(out, "%d. ", block->number);
    else if (block->kind == BLOCK_ITEM)
        g_string_append(out, "- ");
    g_string_append_printf(out, "%*s%s\n", block->indent, "", words);
}

char *document_to_markdown(const struct document *document, enum language language)
{
    GString *out = g_string_new("");

    EACH (const struct block, block, document->blocks) {
        if (out->len > 0 && !(block->kind == BLOCK_ITEM && block[-1].kind == BLOCK_ITEM))
            g_string_append_c(out, '\n');
        if (block->kind == BLOCK_TABLE)
            write_table(out, block, language);
        else if (block->kind == BLOCK_CODE)
            write_code(out, block);
        else if (block->kind == BLOCK_IMAGE)
            write_image(out, block, language);
        else
            write_words(out, block, language);
    }
    return g_string_free(out, FALSE);
}
