/* Documents on a terminal, wrapped to its width; in a pipe, a line for each block or row. */
#include "base/display.h"
#include "orchestrator/report/document.h"

#include <string.h>

enum { GAP = 2, NARROWEST_COLUMN = 6 };

struct terminal {
    FILE *stream;
    enum language language;
    int columns;
    const char *bold, *plain;
};

static void print_wrapped(const struct terminal *terminal, const char *lead, const char *words)
{
    int indent = display_width(lead);
    g_autofree char *clean = display_clean(words);
    g_auto(GStrv) lines = display_wrap(clean, terminal->columns ? terminal->columns - indent : 0);

    for (char **line = lines; *line; line++)
        fprintf(terminal->stream, "%*s%s\n", indent, line == lines ? lead : "", *line);
}

/* A cell that is wider than its column goes on in the lines below. */
static void print_row(const struct terminal *terminal, const struct block *table,
                      char *const *cells, const int *widths)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint height = 1;

    for (guint i = 0; i < table->columns->len; i++) {
        g_ptr_array_add(parts, display_wrap(cells[i], widths[i]));
        height = MAX(height, g_strv_length(parts->pdata[i]));
    }
    for (guint row = 0; row < height; row++) {
        g_autoptr(GString) line = g_string_new("");

        for (guint i = 0; i < parts->len; i++) {
            char **lines = parts->pdata[i];
            const char *part = row < g_strv_length(lines) ? lines[row] : "";
            int gap = MAX(widths[i] - display_width(part), 0);
            int before = AT(table->columns, struct column, i)->is_number ? gap : 0;

            g_string_append_printf(line, "%*s%s%*s", before, "", part, gap - before + GAP, "");
        }
        fprintf(terminal->stream, "%s\n", g_strchomp(line->str));
    }
}

/* Takes a column at a time from whichever has most to spare. Numbers are never broken. */
static void fit_widths(int *widths, const int *least, guint count, int columns)
{
    int total = -GAP;

    for (guint i = 0; i < count; i++)
        total += widths[i] + GAP;
    for (; columns > 0 && total > columns; total--) {
        guint roomiest = 0;

        for (guint i = 1; i < count; i++)
            if (widths[i] - least[i] > widths[roomiest] - least[roomiest])
                roomiest = i;
        if (widths[roomiest] <= least[roomiest])
            return;
        widths[roomiest]--;
    }
}

static int longest_word(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int longest = 0;

    for (char **word = words; *word; word++)
        longest = MAX(longest, g_str_is_ascii(*word) ? display_width(*word) : NARROWEST_COLUMN);
    return MIN(longest, 4 * NARROWEST_COLUMN);
}

static void print_table(const struct terminal *terminal, const struct block *table)
{
    guint count = table->columns->len;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
    g_autofree int *widths = g_new0(int, count);
    g_autofree int *unbroken = g_new0(int, count); /* with only the title wrapped */
    g_autofree int *least = g_new0(int, count);

    EACH (const struct column, column, table->columns)
        g_ptr_array_add(cells, display_clean(column->title.in[terminal->language]));
    EACH (const struct text, cell, table->cells)
        g_ptr_array_add(cells, display_clean(cell->in[terminal->language]));
    for (guint i = 0; i < cells->len; i++) {
        bool is_whole = i >= count && AT(table->columns, struct column, i % count)->is_number;
        int width = display_width(cells->pdata[i]);

        widths[i % count] = MAX(widths[i % count], width);
        unbroken[i % count] =
            MAX(unbroken[i % count], i < count ? longest_word(cells->pdata[i]) : width);
        least[i % count] = MAX(least[i % count], is_whole ? width : longest_word(cells->pdata[i]));
    }
    fit_widths(widths, unbroken, count, terminal->columns);
    fit_widths(widths, least, count, terminal->columns);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(rules, g_strnfill((size_t)widths[i], '-'));
    print_row(terminal, table, (char **)cells->pdata, widths);
    print_row(terminal, table, (char **)rules->pdata, widths);
    for (guint i = count; i < cells->len; i += count)
        print_row(terminal, table, (char **)cells->pdata + i, widths);
}

/* Never wrapped, so that it can be copied. */
static void print_code(const struct terminal *terminal, const char *code, int indent)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);

    for (char **line = lines; *line && (line[1] || **line); line++) {
        g_autofree char *clean = display_clean(*line);

        fprintf(terminal->stream, "%*s    %s\n", indent, "", clean);
    }
}

static void print_block(const struct terminal *terminal, const struct block *block)
{
    const char *words = block->text.in[terminal->language];

    switch (block->kind) {
    case BLOCK_HEADING:
        fputs(terminal->bold, terminal->stream);
        print_wrapped(terminal, "", words);
        fputs(terminal->plain, terminal->stream);
        break;
    case BLOCK_PARAGRAPH:
        print_wrapped(terminal, internf("%*s", block->indent, ""), words);
        break;
    case BLOCK_ITEM:
        print_wrapped(terminal, block->number ? internf("%d. ", block->number) : "- ", words);
        break;
    case BLOCK_TABLE:
        print_table(terminal, block);
        break;
    case BLOCK_CODE:
        print_code(terminal, words, block->indent);
        break;
    case BLOCK_IMAGE:
        break;
    }
}

void document_print(const struct document *document, enum language language, FILE *stream)
{
    bool colour = display_has_colour(stream);
    struct terminal terminal = {stream, language, display_columns(stream), colour ? "\033[1m" : "",
                                colour ? "\033[0m" : ""};

    EACH (const struct block, block, document->blocks) {
        bool is_first = block == array_begin(document->blocks);

        if (!is_first && block[-1].kind != BLOCK_HEADING &&
            (block->kind == BLOCK_HEADING || block->kind == BLOCK_TABLE ||
             block[-1].kind == BLOCK_TABLE || block[-1].indent > block->indent))
            fputc('\n', stream);
        print_block(&terminal, block);
    }
}
