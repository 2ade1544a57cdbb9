/* RFC 4180, with any line end, and with a quote inside a bare cell taken as text.
 *
 * libcsv is not used: it knows no line numbers, cannot try a second separator on a row, and takes
 * longer to split a profile of a million rows than the 2 s that the whole command may. */
#include "base/csv_rows.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The window holds whole rows, so it is also the limit of a row's size. */
enum { WINDOW = 1 << 20, CHUNK = 1 << 16, LONGEST_CHARACTER = 4, WORD = 8 };

struct csv_rows {
    const char *path;
    FILE *stream;
    GIConv utf16;    /* NULL for text that needs no conversion */
    char raw[CHUNK]; /* read, and not yet in the window */
    size_t raw_size;

    char window[WINDOW + WORD]; /* a line feed follows its text, to stop every scan */
    char *at, *end;
    int line;

    struct csv_row row;
    int cell_room;
    char text[WINDOW + WORD]; /* of the row's cells */
    char *after;              /* the row, in the window */
    int line_after;
};

/* ---- Bytes ---- */

static void drop_raw(struct csv_rows *rows, size_t size)
{
    rows->raw_size -= size;
    memmove(rows->raw, rows->raw + size, rows->raw_size);
}

static bool at_end(const struct csv_rows *rows)
{
    return rows->raw_size == 0 && feof(rows->stream);
}

static bool read_plain(struct csv_rows *rows, size_t room)
{
    rows->end = mempcpy(rows->end, rows->raw, rows->raw_size);
    rows->end += fread(rows->end, 1, MIN(room - rows->raw_size, CHUNK), rows->stream);
    rows->raw_size = 0;
    return true;
}

/* False if no character can be made of what is left. */
static bool read_utf16(struct csv_rows *rows, size_t room)
{
    rows->raw_size += fread(rows->raw + rows->raw_size, 1, CHUNK - rows->raw_size, rows->stream);

    char *from = rows->raw;
    size_t left = rows->raw_size;

    g_iconv(rows->utf16, &from, &left, &rows->end, &room);
    drop_raw(rows, rows->raw_size - left);
    return left == 0 || from != rows->raw;
}

static bool refill(struct csv_rows *rows, GError **err)
{
    size_t kept = (size_t)(rows->end - rows->at);

    if (kept > WINDOW - LONGEST_CHARACTER)
        return fail_at(err, STATUS_BAD_INPUT, rows->path, rows->line,
                       "this row is longer than %s: is a quote left open?", text_bytes(WINDOW));
    rows->at = memmove(rows->window, rows->at, kept);
    rows->end = rows->at + kept;
    if (!(rows->utf16 ? read_utf16 : read_plain)(rows, WINDOW - kept))
        return fail_at(err, STATUS_BAD_INPUT, rows->path, rows->line,
                       "the UTF-16 text is damaged or cut short; save the file again, as UTF-8");
    if (ferror(rows->stream))
        return fail(err, STATUS_BAD_INPUT, "cannot read %s: %s", rows->path, g_strerror(errno));
    *rows->end = '\n';
    if (memchr(rows->at + kept, '\0', (size_t)(rows->end - rows->at) - kept))
        return fail_at(err, STATUS_BAD_INPUT, rows->path, 0,
                       "this is not text (it holds NUL bytes); save or export it as CSV");
    return true;
}

static void take_byte_order_mark(struct csv_rows *rows)
{
    if (g_str_has_prefix(rows->raw, "\xef\xbb\xbf"))
        drop_raw(rows, 3);
    else if (memcmp(rows->raw, "\xff\xfe", 2) == 0 || memcmp(rows->raw, "\xfe\xff", 2) == 0)
        rows->utf16 = g_iconv_open("UTF-8", "UTF-16");
}

struct csv_rows *csv_rows_open(const char *path, GError **err)
{
    FILE *stream = fopen(path, "rbe");

    if (!stream) {
        (void)fail(err, STATUS_BAD_INPUT, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct csv_rows *rows = g_new0(struct csv_rows, 1);

    rows->path = intern(path);
    rows->stream = stream;
    rows->at = rows->end = rows->window;
    *rows->end = '\n';
    rows->line = 1;
    rows->raw_size = fread(rows->raw, 1, LONGEST_CHARACTER, stream);
    take_byte_order_mark(rows);
    return rows;
}

void csv_rows_close(struct csv_rows *rows)
{
    if (!rows)
        return;
    if (rows->utf16)
        g_iconv_close(rows->utf16);
    (void)fclose(rows->stream);
    g_free(rows->row.cells);
    g_free(rows);
}

/* ---- Cells ---- */

/* A row on its way from the window to the cells' text. */
struct cursor {
    char *from, *to;
    int line;
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* From an opening quote to just after the closing one. False if the window ends first. */
static bool copy_quoted(struct cursor *cursor, const char *end)
{
    for (cursor->from++; cursor->from < end; cursor->from++) {
        if (*cursor->from == '"' && *++cursor->from != '"')
            return true;
        cursor->line += *cursor->from == '\n';
        *cursor->to++ = *cursor->from;
    }
    return false;
}

/* The lowest bit that is set marks the first byte of `word` that is `wanted`. */
static uint64_t find_byte(uint64_t word, char wanted)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t difference = word ^ ones * (uint8_t)wanted;

    return (difference - ones) & ~difference & ones << 7;
}

/* A word at a time: most cells fit in one, so their length costs no mispredicted branch. */
static void copy_bare(struct cursor *cursor, char separator)
{
    uint64_t stops = 0;

    while (!stops) {
        uint64_t word = 0;

        memcpy(&word, cursor->from, WORD);
        memcpy(cursor->to, &word, WORD);
        word = GUINT64_FROM_LE(word);
        stops = find_byte(word, separator) | find_byte(word, '\n') | find_byte(word, '\r');

        int length = stops ? __builtin_ctzll(stops) / CHAR_BIT : WORD;

        cursor->from += length;
        cursor->to += length;
    }
}

/* Ends the cell whose text runs from `cell` to the cursor. */
static void add_cell(struct csv_rows *rows, struct csv_row *row, char *cell, struct cursor *cursor)
{
    while (cursor->to > cell && is_blank(cursor->to[-1]))
        cursor->to--;
    while (cell < cursor->to && is_blank(*cell))
        cell++;
    if (row->count == rows->cell_room) {
        rows->cell_room = 2 * rows->cell_room + 64;
        row->cells = g_renew(char *, row->cells, rows->cell_room);
    }
    row->cells[row->count++] = cell;
    row->filled = cell < cursor->to ? row->count : row->filled;
    *cursor->to++ = '\0';
}

/* Splits as far as a line end, which may be the window's own. False inside an open quote. */
static bool split(struct csv_rows *rows, char separator)
{
    /* Copies, which the compiler need not read again after each byte that is written. */
    struct cursor cursor = {rows->at, rows->text, rows->line};
    struct csv_row row = {.line = rows->line, .cells = rows->row.cells};
    bool closed = true;

    do {
        char *cell = cursor.to;

        while (*cursor.from == ' ')
            cursor.from++;
        closed = *cursor.from != '"' || copy_quoted(&cursor, rows->end);
        copy_bare(&cursor, separator);
        add_cell(rows, &row, cell, &cursor);
    } while (*cursor.from++ == separator);
    rows->row = row;
    rows->after = cursor.from + (cursor.from[-1] == '\r' && *cursor.from == '\n');
    rows->line_after = cursor.line + (cursor.line < G_MAXINT);
    return closed;
}

const struct csv_row *csv_rows_peek(struct csv_rows *rows, char separator, GError **err)
{
    bool closed = false;

    while (!((closed = split(rows, separator)) && rows->after <= rows->end) && !at_end(rows))
        if (!refill(rows, err))
            return NULL;
    if (!closed) {
        (void)fail_at(err, STATUS_BAD_INPUT, rows->path, rows->line,
                      "a quote in this row is never closed: is the file cut short?");
        return NULL;
    }
    return rows->at < rows->end ? &rows->row : NULL;
}

void csv_rows_advance(struct csv_rows *rows)
{
    rows->at = MIN(rows->after, rows->end);
    rows->line = rows->line_after;
}
