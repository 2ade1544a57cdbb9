/* One row of kernel_details or op_summary to one struct launch_row. */
#include "card/profiler/launches.h"

#include "base/array.h"
#include "card/profiler/rows.h"

#include <string.h>

enum { NANOSECOND_PLACES = 3 };

struct reader {
    struct rows rows;
    struct counter_columns counters;
    GString *shapes;
};

void profile_warn(GArray **warnings, struct location at, struct text text)
{
    struct profile_warning warning = {at, text};

    APPEND(warnings, &warning);
}

static bool read_start(struct rows *rows, int64_t *start_ns, GError **err)
{
    struct decimal start;

    *start_ns = START_UNKNOWN;
    if (!csv_decimal(rows->file, rows->columns[COLUMN_START], &start)) {
        if (!rows_may_lack(rows, COLUMN_START, err))
            return false;
        if (rows->columns[COLUMN_START] != CSV_NO_COLUMN)
            rows_note(rows, FLAW_NO_START);
    } else if (start.exponent > 0) {
        /* A spreadsheet saves 1736405443881410.32 as 1.73641E+15. */
        rows_note(rows, FLAW_ROUNDED_START);
    } else if (start.negative || !decimal_to_fixed(&start, NANOSECOND_PLACES, start_ns)) {
        return rows_refuse(rows, COLUMN_START, err);
    }
    return true;
}

/* The profiler quotes shapes twice. */
static const char *read_shapes(struct reader *reader)
{
    const char *cell = rows_text(&reader->rows, COLUMN_SHAPES);

    cell += *cell == '"';
    g_string_truncate(reader->shapes, 0);
    return g_string_append_len(reader->shapes, cell, (gssize)strcspn(cell, "\""))->str;
}

/* Where a cell is missing the later ones have slipped, so a ragged row gives no details. */
static void read_details(struct reader *reader, struct launch_row *launch)
{
    struct rows *rows = &reader->rows;

    if (rows->ragged) {
        counters_forget(launch->ratios);
        return;
    }
    int block_dim = rows_integer(rows, COLUMN_BLOCK_DIM);

    launch->block_dim = MAX(block_dim, 0);
    launch->shapes = read_shapes(reader);
    counters_read(rows->file, &reader->counters, microseconds(launch->ran.duration_ps),
                  launch->ratios);
}

static bool read_row(struct reader *reader, struct launch_reading *reading, GError **err)
{
    struct rows *rows = &reader->rows;
    struct launch_row launch = {
        .name = csv_cell(rows->file, rows->columns[COLUMN_NAME]),
        .type = rows_text(rows, COLUMN_TYPE),
        .core = rows_text(rows, COLUMN_CORE),
        .shapes = "",
        .step = rows_integer(rows, COLUMN_STEP),
        .device = rows_integer(rows, COLUMN_DEVICE),
        .stream = rows_integer(rows, COLUMN_STREAM),
    };

    if (!rows_duration(rows, COLUMN_DURATION, &launch.ran.duration_ps, &reading->total_ps, err))
        return false;
    if (launch.ran.duration_ps < 0)
        return true;
    if (!read_start(rows, &launch.ran.start_ns, err))
        return false;
    read_details(reader, &launch);
    reading->visit(&launch, reading->data);
    return true;
}

bool launches_read(const char *path, struct launch_reading *reading, GError **err)
{
    g_autoptr(csv_file) file = table_open(path, err);
    g_autoptr(GString) shapes = g_string_new(NULL);

    if (!file)
        return false;
    if (table_family(table_kind(file)) != FAMILY_LAUNCHES)
        return fail_at(err, STATUS_BAD_INPUT, intern(path), 0,
                       "this is %s, which has no row for each launch",
                       table_kind_names[table_kind(file)]);
    struct reader reader = {rows_begin(file), counters_find(file), shapes};

    while (rows_next(&reader.rows))
        if (!read_row(&reader, reading, err))
            return false;
    return rows_finish(&reader.rows, &reading->warnings, err);
}
