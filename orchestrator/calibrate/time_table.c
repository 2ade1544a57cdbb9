#include "orchestrator/calibrate/time_table.h"

#include "base/chip.h"
#include "base/csv_file.h"
#include "base/files.h"
#include "base/paths.h"

#include <math.h>
#include <string.h>

/* In a table's `project`: the operators that come with optim, wherever it is installed. */
#define OWN_PROJECT "optim:calibration"

static const struct grade_facts {
    const char *name;
    double doubt;
    bool is_firm;
} grades[] = {
    {"A", 0.04, true},      /* the kernel is the one that was measured, or fully described */
    {"B", 0.06, true},      /* it calls library routines whose instructions are rebuilt */
    {"C", 0.2, false},      /* part of its setup is unknown */
    {"other", 0.25, false}, /* anyone's kernel, timed by anyone's harness */
};

const char *own_project(void)
{
    return paths_data("calibration");
}

static const struct grade_facts *find_grade(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(grades); i++)
        if (g_ascii_strcasecmp(grades[i].name, name) == 0)
            return &grades[i];
    return NULL;
}

double grade_doubt(const char *grade)
{
    return find_grade(grade)->doubt;
}

bool grade_is_firm(const char *grade)
{
    return find_grade(grade)->is_firm;
}

const struct table_row *time_table_find(const GArray *rows, const char *id)
{
    EACH (const struct table_row, row, rows)
        if (row->id == id)
            return row;
    return NULL;
}

/* ---- Reading ---- */

#define fail_row(err, row, ...)                                                                    \
    fail_at(err, STATUS_BAD_INPUT, (row)->at.file, (row)->at.line, __VA_ARGS__)

static bool is_header(const csv_file *file)
{
    return csv_column(file, "op") != CSV_NO_COLUMN && csv_column(file, "case") != CSV_NO_COLUMN;
}

static const char *cell_or(const csv_file *file, const char *column, const char *otherwise)
{
    g_autofree char *cell = g_utf8_make_valid(csv_cell(file, csv_column(file, column)), -1);

    return intern(*cell ? cell : otherwise);
}

static bool read_case(const csv_file *file, const struct table_row *row, const char *column,
                      int *index, GError **err)
{
    double number = csv_number(file, csv_column(file, column));

    if (!(number >= 0 && number <= G_MAXINT && number == floor(number)))
        return fail_row(err, row, "'%s' must be a line of the cases file, counted from 0, not '%s'",
                        column, cell_or(file, column, ""));
    *index = (int)number;
    return true;
}

static bool read_calls(const csv_file *file, const char *folder, struct table_row *row,
                       GError **err)
{
    const char *project = cell_or(file, "project", ".");
    g_autofree char *path = g_canonicalize_filename(project, folder);

    row->project = strcmp(project, OWN_PROJECT) == 0 ? own_project() : intern(path);
    row->op = cell_or(file, "op", NULL);
    row->soc = cell_or(file, "soc", NULL);
    if (row->soc && chip_names_file(row->soc))
        row->soc = path_join(folder, row->soc);
    if (!row->op)
        return fail_row(err, row, "the row names no operator in 'op'");
    if (!path_is_folder(row->project))
        return fail_row(err, row, "the project %s is not a folder", row->project);
    if (!read_case(file, row, "case", &row->case_index, err) ||
        (!csv_is_missing(file, csv_column(file, "less_case")) &&
         !read_case(file, row, "less_case", &row->less_case, err)))
        return false;
    return row->less_case != row->case_index ||
           fail_row(err, row, "'less_case' is the row's own case, which leaves no time");
}

static bool read_labels(const csv_file *file, struct table_row *row, GError **err)
{
    const struct grade_facts *grade = find_grade(cell_or(file, "grade", "A"));
    const char *fit = cell_or(file, "fit", "yes");

    if (!grade)
        return fail_row(err, row, "'grade' must be A, B, C or other, not '%s'",
                        cell_or(file, "grade", ""));
    row->grade = grade->name;
    row->id = cell_or(file, "id", internf("%s-%d", row->op, row->case_index));
    row->family = cell_or(file, "family", row->op);
    row->before = cell_or(file, "before", NULL);
    row->fits = g_ascii_strcasecmp(fit, "yes") == 0;
    return row->fits || g_ascii_strcasecmp(fit, "no") == 0 ||
           fail_row(err, row, "'fit' must be yes or no, not '%s'", fit);
}

static bool read_time(const csv_file *file, struct table_row *row, GError **err)
{
    row->card_us = csv_number(file, csv_column(file, "card_us"));
    return row->card_us > 0 ||
           fail_row(err, row, "'card_us' must be a time above zero, in microseconds, not '%s'",
                    cell_or(file, "card_us", ""));
}

static bool read_row(const csv_file *file, const char *folder, bool needs_times, GArray **rows,
                     GError **err)
{
    struct table_row row = {.at = csv_location(file),
                            .less_case = NO_CASE,
                            .card_us = NAN,
                            .before_us = NAN,
                            .after_us = NAN,
                            .left_out_us = NAN,
                            .roofline_us = NAN};

    if (csv_surplus(file) > 0)
        return fail_row(err, &row, "the row has more cells than the header. Quote any with a '%c'",
                        csv_separator(file));
    if (strcmp(cell_or(file, "format_version", "1"), "1") != 0)
        return fail_row(err, &row, "this optim reads tables of format_version 1");
    if (!read_calls(file, folder, &row, err) || !read_labels(file, &row, err) ||
        (needs_times && !read_time(file, &row, err)))
        return false;
    if (time_table_find(*rows, row.id))
        return fail_row(err, &row, "another row is called '%s' too. Give each an 'id' of its own",
                        row.id);
    APPEND(rows, &row);
    return true;
}

static bool is_repeat(const GArray *rows, const struct table_row *row)
{
    for (const struct table_row *other = array_begin(rows); other < row; other++)
        if (other->project == row->project && other->op == row->op &&
            other->case_index == row->case_index && other->less_case == row->less_case)
            return true;
    return false;
}

/* What is measured anew is the very kernel that is simulated, whatever was known of the old one. */
static void prepare_to_measure(GArray *rows)
{
    for (guint i = rows->len; i-- > 0;)
        if (is_repeat(rows, AT(rows, struct table_row, i)))
            g_array_remove_index(rows, i);
    EACH (struct table_row, row, rows) {
        row->grade = grades[0].name;
        row->before = time_table_find(rows, row->before) ? row->before : NULL;
    }
}

GArray *time_table_read(const char *path, bool needs_times, GError **err)
{
    g_autoptr(csv_file) file = csv_open(path, is_header, "op and case", err);
    g_autoptr(GArray) rows = NULL;

    while (file && csv_next(file))
        if (!csv_is_totals(file, csv_column(file, "op")) &&
            !read_row(file, path_parent(path), needs_times, &rows, err))
            return NULL;
    if (!file || !csv_finish(file, err))
        return NULL;
    if (!rows) {
        (void)fail_at(err, STATUS_BAD_INPUT, path, 0, "the table has no rows");
        return NULL;
    }
    EACH (const struct table_row, row, rows)
        if (row->before && !time_table_find(rows, row->before)) {
            (void)fail_row(err, row, "'before' names '%s', which is no row's id", row->before);
            return NULL;
        }
    if (!needs_times)
        prepare_to_measure(rows);
    return g_steal_pointer(&rows);
}

/* ---- Writing ---- */

static void add_cell(GString *table, const char *words)
{
    g_autoptr(GString) cell = g_string_new(words);

    if (strpbrk(cell->str, ",;\t\"\r\n")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    g_string_append_printf(table, ",%s", cell->str);
}

char *time_table_format(const GArray *rows)
{
    GString *table = g_string_new(
        "format_version,id,family,grade,soc,project,op,case,less_case,card_us,before,fit\n");

    EACH (const struct table_row, row, rows) {
        const struct table_row *before = time_table_find(rows, row->before);
        const char *const cells[] = {
            row->id,
            row->family,
            row->grade,
            row->soc,
            row->project == own_project() ? OWN_PROJECT : row->project,
            row->op,
            internf("%d", row->case_index),
            row->less_case == NO_CASE ? NULL : internf("%d", row->less_case),
            internf("%.8g", row->card_us),
            before && !isnan(before->card_us) ? before->id : NULL,
            row->fits ? "yes" : "no",
        };

        if (isnan(row->card_us))
            continue;
        g_string_append_c(table, '1');
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            add_cell(table, cells[i]);
        g_string_append_c(table, '\n');
    }
    return g_string_free(table, FALSE);
}
