/* The header of a table, and cells by column. */
#include "base/csv_file.h"

#include "base/csv_rows.h"
#include "base/display.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { TITLE_ROWS = 50, QUOTED_CHARACTERS = 60 };

static const char separators[] = ",;\t";
static const char missing_words[][sizeof "None"] = {"", "N/A", "NA", "#N/A", "-", "null", "None"};
static const char *const words_for_totals[] = {"total", "totals", "sum", "合计", "总计"};

struct csv_file {
    struct csv_rows *rows;
    char separator;
    GPtrArray *headings, *keys;
    const struct csv_row *row;
    struct location at;
    GError *error;
};

/* ---- Columns ---- */

static char *key_of(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    /* This form has plain letters for full-width ones, and one letter for both signs of micro. */
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    GString *key = g_string_new(NULL);

    for (const char *at = normal; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_unichar_tolower(g_utf8_get_char(at));

        if (g_unichar_isalnum(letter))
            g_string_append_unichar(key, letter == U'μ' ? 'u' : letter);
    }
    return g_string_free(key, FALSE);
}

int csv_column(const csv_file *file, const char *name)
{
    g_autofree char *key = key_of(name);
    guint column = 0;

    return g_ptr_array_find_with_equal_func(file->keys, key, g_str_equal, &column) ? (int)column
                                                                                   : CSV_NO_COLUMN;
}

int csv_column_among(const csv_file *file, const char *const *names)
{
    int column = CSV_NO_COLUMN;

    for (; *names && column == CSV_NO_COLUMN; names++)
        column = csv_column(file, *names);
    return column;
}

int csv_width(const csv_file *file)
{
    return (int)file->headings->len;
}

const char *csv_heading(const csv_file *file, int column)
{
    return file->headings->pdata[column];
}

const char *csv_key(const csv_file *file, int column)
{
    return file->keys->pdata[column];
}

/* ---- Finding the header ---- */

static void take_as_header(csv_file *file, const struct csv_row *row)
{
    g_ptr_array_set_size(file->headings, 0);
    g_ptr_array_set_size(file->keys, 0);
    for (int i = 0; i < row->filled; i++) {
        g_ptr_array_add(file->headings, g_utf8_make_valid(row->cells[i], -1));
        g_ptr_array_add(file->keys, key_of(row->cells[i]));
    }
    file->at.line = row->line;
}

/* Tries the next row with each separator. */
static bool header_is_next(csv_file *file, bool (*is_header)(const csv_file *))
{
    for (const char *separator = separators; *separator; separator++) {
        const struct csv_row *row = csv_rows_peek(file->rows, *separator, &file->error);

        if (!row)
            return false;
        file->separator = *separator;
        take_as_header(file, row);
        if (is_header(file))
            return true;
    }
    return false;
}

/* The start of the row that was tried last, fit to be shown. */
static char *excerpt(const csv_file *file)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; i < csv_width(file); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", csv_heading(file, i));
    g_autofree char *clean = display_clean(text->str);

    return g_utf8_substring(clean, 0, MIN(g_utf8_strlen(clean, -1), QUOTED_CHARACTERS));
}

static bool find_header(csv_file *file, bool (*is_header)(const csv_file *), const char *wanted,
                        GError **err)
{
    g_autofree char *first = NULL;
    int first_line = 0;

    for (int tried = 0; tried < TITLE_ROWS;) {
        int line_before = file->at.line;
        bool found = header_is_next(file, is_header);

        if (file->error || file->at.line == line_before)
            break;
        csv_rows_advance(file->rows);
        if (found)
            return true;
        if (csv_width(file) > 0 && tried++ == 0) {
            first = excerpt(file);
            first_line = file->at.line;
        }
    }
    if (first)
        return fail_at(err, STATUS_BAD_INPUT, file->at.file, first_line,
                       "expected a header with %s, but the file begins \"%s\"", wanted, first);
    return csv_finish(file, err) &&
           fail_at(err, STATUS_BAD_INPUT, file->at.file, 0,
                   "the file is empty; expected a header with %s, and rows", wanted);
}

csv_file *csv_open(const char *path, bool (*is_header)(const csv_file *file), const char *wanted,
                   GError **err)
{
    g_autoptr(csv_file) file = g_new0(csv_file, 1);

    file->at.file = intern(path);
    file->headings = g_ptr_array_new_with_free_func(g_free);
    file->keys = g_ptr_array_new_with_free_func(g_free);
    file->rows = csv_rows_open(path, err);
    return file->rows && find_header(file, is_header, wanted, err) ? g_steal_pointer(&file) : NULL;
}

void csv_close(csv_file *file)
{
    if (!file)
        return;
    csv_rows_close(file->rows);
    g_ptr_array_unref(file->headings);
    g_ptr_array_unref(file->keys);
    g_clear_error(&file->error);
    g_free(file);
}

/* ---- Rows ---- */

/* As where files were joined with cat. The first cell may carry a byte order mark. */
static bool repeats_header(const csv_file *file)
{
    for (int i = csv_width(file) > 1; i < csv_width(file); i++)
        if (strcmp(csv_cell(file, i), csv_heading(file, i)) != 0)
            return false;
    return true;
}

bool csv_next(csv_file *file)
{
    while (!file->error && (file->row = csv_rows_peek(file->rows, file->separator, &file->error))) {
        csv_rows_advance(file->rows);
        file->at.line = file->row->line;
        if (file->row->filled > 0 && !repeats_header(file))
            return true;
    }
    return false;
}

bool csv_finish(csv_file *file, GError **err)
{
    if (!file->error)
        return true;
    g_propagate_error(err, g_error_copy(file->error));
    return false;
}

char csv_separator(const csv_file *file)
{
    return file->separator;
}

struct location csv_location(const csv_file *file)
{
    return file->at;
}

int csv_surplus(const csv_file *file)
{
    return CLAMP(csv_width(file), file->row->filled, file->row->count) - csv_width(file);
}

const char *csv_cell(const csv_file *file, int column)
{
    return column >= 0 && column < file->row->count ? file->row->cells[column] : "";
}

bool csv_is_missing(const csv_file *file, int column)
{
    const char *cell = csv_cell(file, column);

    if (strnlen(cell, sizeof *missing_words) == sizeof *missing_words)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(missing_words); i++)
        if (g_ascii_strcasecmp(cell, missing_words[i]) == 0)
            return true;
    return false;
}

bool csv_is_totals(const csv_file *file, int empty_column)
{
    if (*csv_cell(file, empty_column))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(words_for_totals); i++)
        if (g_ascii_strcasecmp(csv_cell(file, 0), words_for_totals[i]) == 0)
            return true;
    return false;
}

bool csv_decimal(const csv_file *file, int column, struct decimal *number)
{
    return decimal_parse(csv_cell(file, column), file->separator != ',', number);
}

double csv_number(const csv_file *file, int column)
{
    struct decimal number;
    double value = csv_decimal(file, column, &number) ? decimal_to_double(&number) : NAN;

    return isfinite(value) ? value : NAN;
}
