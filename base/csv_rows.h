/* Splits a stream of text into rows of cells, in memory that does not grow with it. Readers of
 * tables use csv_file.h, which adds the header to this. */
#pragma once

#include "base/error.h"

struct csv_row {
    int line;     /* where it begins, from 1 */
    int count;    /* of cells */
    int filled;   /* the count without the empty cells at its end: 0 for a blank row */
    char **cells; /* unquoted and trimmed; they last until the next row is split */
};

struct csv_rows;

/* A file or a pipe. Failures, here and below, are STATUS_BAD_INPUT. */
struct csv_rows *csv_rows_open(const char *path, GError **err);
void csv_rows_close(struct csv_rows *rows); /* takes NULL */

/* Splits the next row, and stays before it, so that another separator can be tried. NULL at the
 * end, and on an error. */
const struct csv_row *csv_rows_peek(struct csv_rows *rows, char separator, GError **err);
/* Moves past the row that was split last. */
void csv_rows_advance(struct csv_rows *rows);
