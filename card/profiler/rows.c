/* Flaws are counted, and not listed, so that a million flawed rows give one warning. */
#include "card/profiler/rows.h"

#include "base/display.h"
#include "card/profiler/launches.h"

static const char *const flaw_keys[FLAW_COUNT] = {
    [FLAW_RAGGED] = "profiler.flaw.ragged",
    [FLAW_NO_DURATION] = "profiler.flaw.no_duration",
    [FLAW_NO_START] = "profiler.flaw.no_start",
    [FLAW_ROUNDED_START] = "profiler.flaw.rounded_start",
    [FLAW_TOTALS] = "profiler.flaw.totals",
};

struct rows rows_begin(csv_file *file)
{
    struct rows rows = {.file = file};

    for (int column = 0; column < COLUMN_COUNT; column++)
        rows.columns[column] = table_column(file, column);
    return rows;
}

bool rows_next(struct rows *rows)
{
    /* An operator may be called Sum too, but its row names a core, or else a start. */
    enum table_column sign =
        rows->columns[COLUMN_CORE] == CSV_NO_COLUMN ? COLUMN_START : COLUMN_CORE;

    while (csv_next(rows->file)) {
        if (csv_is_totals(rows->file, rows->columns[sign])) {
            rows_note(rows, FLAW_TOTALS);
            continue;
        }
        rows->ragged = csv_surplus(rows->file) != 0;
        if (rows->ragged)
            rows_note(rows, FLAW_RAGGED);
        return true;
    }
    return false;
}

bool rows_finish(struct rows *rows, GArray **warnings, GError **err)
{
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++) {
        const struct flaw_tally *tally = &rows->flaws[flaw];
        struct location at = {csv_location(rows->file).file, tally->first_line};

        if (tally->count == 1)
            profile_warn(warnings, at, text_lookup(flaw_keys[flaw]));
        else if (tally->count > 1)
            profile_warn(warnings, at,
                         SAY("profiler.flaw.more", WITH_TEXT("flaw", text_lookup(flaw_keys[flaw])),
                             WITH("count", "%d", tally->count)));
    }
    return csv_finish(rows->file, err);
}

void rows_note(struct rows *rows, enum flaw flaw)
{
    if (rows->flaws[flaw].count++ == 0)
        rows->flaws[flaw].first_line = csv_location(rows->file).line;
}

const char *rows_text(const struct rows *rows, enum table_column column)
{
    int index = rows->columns[column];

    return csv_is_missing(rows->file, index) ? "" : csv_cell(rows->file, index);
}

double rows_number(const struct rows *rows, enum table_column column)
{
    return csv_number(rows->file, rows->columns[column]);
}

int rows_integer(const struct rows *rows, enum table_column column)
{
    double number = rows_number(rows, column);

    return number >= 0 && number <= G_MAXINT && number == (int)number ? (int)number : -1;
}

bool rows_duration(struct rows *rows, enum table_column column, int64_t *duration_ps,
                   int64_t *total_ps, GError **err)
{
    struct decimal duration;

    if (!csv_decimal(rows->file, rows->columns[column], &duration)) {
        *duration_ps = -1;
        rows_note(rows, FLAW_NO_DURATION);
        return rows_may_lack(rows, column, err);
    }
    if (!decimal_to_fixed(&duration, PICOSECOND_PLACES, duration_ps) || *duration_ps < 0 ||
        *duration_ps > INT64_MAX - *total_ps)
        return rows_refuse(rows, column, err);
    *total_ps += *duration_ps;
    return true;
}

bool rows_refuse(const struct rows *rows, enum table_column column, GError **err)
{
    struct location at = csv_location(rows->file);
    g_autofree char *cell = display_clean(csv_cell(rows->file, rows->columns[column]));

    return fail_at(
        err, STATUS_BAD_INPUT, at.file, at.line,
        "\"%.40s\" cannot be a value of %s; correct the row, or export the profile again", cell,
        csv_heading(rows->file, rows->columns[column]));
}

bool rows_may_lack(const struct rows *rows, enum table_column column, GError **err)
{
    return rows->ragged || csv_is_missing(rows->file, rows->columns[column]) ||
           rows_refuse(rows, column, err);
}
