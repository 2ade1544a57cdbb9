/* Reads op_statistic: a row for each type of operator and kind of core. */
#include "base/array.h"
#include "card/profiler/readers.h"
#include "card/profiler/rows.h"

static bool read_row(struct rows *rows, struct tally *tally, int64_t *total_ps, GError **err)
{
    const char *type = csv_cell(rows->file, rows->columns[COLUMN_TYPE]);
    struct launch_row example = {type, type, rows_text(rows, COLUMN_CORE), .shapes = ""};
    struct totals totals = {rows_integer(rows, COLUMN_LAUNCHES), 0, -1};
    struct decimal longest;

    if (!rows_duration(rows, COLUMN_TOTAL, &totals.total_ps, total_ps, err))
        return false;
    if (totals.total_ps < 0)
        return true;
    if (totals.launches < 0)
        return rows_refuse(rows, COLUMN_LAUNCHES, err);
    if (csv_decimal(rows->file, rows->columns[COLUMN_LONGEST], &longest))
        (void)decimal_to_fixed(&longest, PICOSECOND_PLACES, &totals.longest_ps);
    tally_totals(tally, &example, totals);
    return true;
}

static bool read_file(const char *path, struct tally *tally, int64_t *total_ps, GArray **warnings,
                      GError **err)
{
    g_autoptr(csv_file) file = table_open(path, err);

    if (!file)
        return false;
    struct rows rows = rows_begin(file);

    while (rows_next(&rows))
        if (!read_row(&rows, tally, total_ps, err))
            return false;
    return rows_finish(&rows, warnings, err);
}

bool read_total_tables(struct card_profile *profile, struct tally *tally, GError **err)
{
    int64_t total_ps = 0;

    EACH (const struct profile_file, file, profile->files)
        if (file->use == FILE_READ &&
            !read_file(file->path, tally, &total_ps, &profile->warnings, err))
            return false;
    return true;
}

int64_t totals_launches(const char *path)
{
    g_autoptr(Tally) tally = tally_new(NULL);
    g_autoptr(GArray) warnings = NULL;
    int64_t total_ps = 0;

    return read_file(path, tally, &total_ps, &warnings, NULL) ? tally->all.launches : 0;
}
