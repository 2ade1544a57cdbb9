/* What the readers of all the tables share: cells by meaning, and a count of flawed rows. */
#pragma once

#include "card/profiler/tables.h"

enum { PICOSECOND_PLACES = 6 }; /* of a time in microseconds */

enum flaw {
    FLAW_RAGGED,
    FLAW_NO_DURATION,
    FLAW_NO_START,
    FLAW_ROUNDED_START,
    FLAW_TOTALS,
    FLAW_COUNT,
};

struct rows {
    csv_file *file; /* borrowed */
    int columns[COLUMN_COUNT];
    bool ragged; /* the present row */
    struct flaw_tally {
        int count;
        int first_line;
    } flaws[FLAW_COUNT];
};

struct rows rows_begin(csv_file *file);
bool rows_next(struct rows *rows); /* passes over a row of totals that a user added */
/* Adds one struct profile_warning for each kind of flaw, or gives the error that ended the rows. */
bool rows_finish(struct rows *rows, GArray **warnings, GError **err);

void rows_note(struct rows *rows, enum flaw flaw);

const char *rows_text(const struct rows *rows, enum table_column column); /* "" if missing */
double rows_number(const struct rows *rows, enum table_column column);    /* NaN if missing */
int rows_integer(const struct rows *rows, enum table_column column);      /* -1 if missing */

/* A length of time, which it also adds to `*total_ps`, so that no later sum can overflow. One that
 * the row may lack is noted, and negative. */
bool rows_duration(struct rows *rows, enum table_column column, int64_t *duration_ps,
                   int64_t *total_ps, GError **err);

/* Sets the error for a cell that cannot be what its column holds, and yields false. */
bool rows_refuse(const struct rows *rows, enum table_column column, GError **err);
/* For a cell that is no number: refuses it, unless it is missing or its row is ragged. */
bool rows_may_lack(const struct rows *rows, enum table_column column, GError **err);
