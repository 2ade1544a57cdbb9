/* Reads a table row by row, with its columns found by name, as programs and spreadsheets save it:
 * with a byte order mark or in UTF-16, with any line ends, parted by commas, semicolons or tabs,
 * below a title. Blank rows, and repeats of the header, are passed over.
 *
 *     g_autoptr(csv_file) file = csv_open(path, has_my_columns, "case and latency_us", err);
 *     int name = csv_column(file, "case");
 *     while (csv_next(file))
 *         use(csv_cell(file, name));
 *     return csv_finish(file, err);
 *
 * Every failure is STATUS_BAD_INPUT, with the file, and the line where there is one. */
#pragma once

#include "base/decimal.h"
#include "base/error.h"

typedef struct csv_file csv_file;

/* The header is the first row near the top that `is_header` accepts, by asking about its columns.
 * `wanted` names those columns, for the error if there is none. */
csv_file *csv_open(const char *path, bool (*is_header)(const csv_file *file), const char *wanted,
                   GError **err);
void csv_close(csv_file *file); /* takes NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csv_file, csv_close)

/* ---- Columns ---- */

enum { CSV_NO_COLUMN = -1 };

/* The first column of that name. Names are compared by their keys. */
int csv_column(const csv_file *file, const char *name);
int csv_column_among(const csv_file *file, const char *const *names); /* NULL-terminated */
int csv_width(const csv_file *file);                       /* without unnamed columns at the end */
const char *csv_heading(const csv_file *file, int column); /* as it is written */
/* Its letters and digits, in lower case, with "u" for micro: "Latency (µs)" has "latencyus". */
const char *csv_key(const csv_file *file, int column);

/* ---- Rows ---- */

bool csv_next(csv_file *file); /* false at the end, and on an error, which csv_finish gives */
bool csv_finish(csv_file *file, GError **err);

char csv_separator(const csv_file *file);
struct location csv_location(const csv_file *file); /* of the row; at first, of the header */
/* The cells that the row has beyond the header's, not counting empty ones; negative if it has
 * fewer. Other than 0, the row is ragged, and its cells may have slipped. */
int csv_surplus(const csv_file *file);

/* Trimmed, and not always valid UTF-8. It lasts until the next row. "" for CSV_NO_COLUMN, and for
 * a cell that the row lacks. */
const char *csv_cell(const csv_file *file, int column);
bool csv_is_missing(const csv_file *file, int column); /* empty, "N/A", "NA", "-" and the like */
/* Whether a user added the row to hold totals: it begins with a word for that, and has nothing in a
 * column that every real row fills. */
bool csv_is_totals(const csv_file *file, int empty_column);
/* False if the cell is no number. Where commas do not part the cells, they are decimal commas. */
bool csv_decimal(const csv_file *file, int column, struct decimal *number);
double csv_number(const csv_file *file, int column); /* NaN if the cell is no finite number */
