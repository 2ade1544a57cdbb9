#include "workspace/latency_file.h"

#include "base/csv_file.h"
#include "base/files.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define HEADER "case,status,latency_us"

static const char *const case_headings[] = {"case", "case_id", "case_name", "test_case", "name",
                                            "id",   "用例",    "测试点",    NULL};
static const char *const status_headings[] = {"status", "result", "状态", "结果", NULL};
/* A time's heading ends with one of these, and then a unit. */
static const char *const time_words[] = {"latency", "time", "duration", "elapsed", "median",
                                         "耗时",    "延迟", "时延",     NULL};

static const struct unit {
    const char *const *spellings;
    double in_us;
} units[] = {
    {(const char *const[]){"us", "usec", "usecs", "microseconds", "微秒", NULL}, 1},
    {(const char *const[]){"ns", "nsec", "nsecs", "nanoseconds", "纳秒", NULL}, 1e-3},
    {(const char *const[]){"ms", "msec", "msecs", "milliseconds", "毫秒", NULL}, 1e3},
    {(const char *const[]){"s", "sec", "secs", "seconds", "秒", NULL}, 1e6},
};

/* By enum case_status. "0" and "1" are left out, since each means success to someone. */
static const char *const *const status_words[] = {
    [CASE_PASS] = (const char *const[]){"pass", "passed", "ok", "success", "succeeded", "ac",
                                        "accepted", "true", "通过", "成功", NULL},
    [CASE_FAIL] = (const char *const[]){"fail", "failed", "failure", "error", "wa", "re", "tle",
                                        "timeout", "crash", "false", "失败", "未通过", NULL},
    [CASE_SKIP] = (const char *const[]){"skip", "skipped", "跳过", "未测试", NULL},
};
enum { UNKNOWN_STATUS = -1 };

/* What programs print for a time that they could not work out. */
static const char *const no_numbers[] = {"nan", "-nan", "inf", "+inf", "-inf", "infinity", NULL};

/* What the times so far say of a point, or of a comma. */
struct mark {
    bool is_decimal;
    const char *doubtful; /* the first time, such as 14,000, in which it may part thousands */
    int line;
};

struct reader {
    csv_file *file;
    bool is_output;         /* of a program, and so among lines of its log */
    int name, status, time; /* columns */
    double unit_us;
    struct mark point, comma;
    GArray *series;
    GHashTable *positions; /* from 1, by name */
};

static bool is_among(const char *const *words, const char *word)
{
    for (; *words; words++)
        if (g_ascii_strcasecmp(*words, word) == 0)
            return true;
    return false;
}

/* ---- The header ---- */

static bool is_header(const csv_file *file)
{
    return csv_column_among(file, case_headings) != CSV_NO_COLUMN &&
           csv_column_among(file, status_headings) != CSV_NO_COLUMN;
}

/* The unit of a column whose heading has a time's word; else NULL. */
static const struct unit *unit_of(const csv_file *file, int column)
{
    if (g_regex_match_simple("(times|durations)$", csv_heading(file, column), G_REGEX_CASELESS, 0))
        return NULL; /* a plural, and not seconds */
    for (const char *const *word = time_words; *word; word++) {
        const char *found = g_strrstr(csv_key(file, column), *word);

        for (size_t i = 0; found && i < G_N_ELEMENTS(units); i++)
            if (is_among(units[i].spellings, found + strlen(*word)))
                return &units[i];
    }
    return NULL;
}

static bool is_repeated(const csv_file *file, int column)
{
    for (int other = 0; other < csv_width(file); other++)
        if (other != column && g_str_equal(csv_key(file, other), csv_key(file, column)))
            return true;
    return false;
}

/* Among several times, only one that is plainly called the latency can be chosen. */
static bool find_time_column(struct reader *reader, GError **err)
{
    struct location at = csv_location(reader->file);
    g_autoptr(GArray) headings = NULL;

    for (int column = 0; column < csv_width(reader->file); column++) {
        const struct unit *unit = unit_of(reader->file, column);
        const char *key = csv_key(reader->file, column);

        if (!unit)
            continue;
        reader->time = column;
        reader->unit_us = unit->in_us;
        if (g_str_has_prefix(key, time_words[0]) && !is_repeated(reader->file, column))
            return true;
        strings_add(&headings, csv_heading(reader->file, column));
    }
    if (LENGTH(headings) > 1)
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                       "the header has several times (%s). Name the one that counts latency_us, or "
                       "latency_ms and so on",
                       strings_join(headings, ", "));
    return headings || fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                               "the header has no time with a unit that optim knows. Name that "
                               "column latency_us, latency_ns, latency_ms or latency_s");
}

/* ---- Rows ---- */

static int status_of(const char *word)
{
    for (int status = 0; status < (int)G_N_ELEMENTS(status_words); status++)
        if (is_among(status_words[status], word))
            return status;
    return UNKNOWN_STATUS;
}

static const char *cell(const struct reader *reader, int column)
{
    return csv_cell(reader->file, column);
}

static bool time_is_readable(const struct reader *reader)
{
    struct decimal number;

    return csv_decimal(reader->file, reader->time, &number) ||
           csv_is_missing(reader->file, reader->time) ||
           is_among(no_numbers, cell(reader, reader->time));
}

/* Whatever names a case is taken as a row, so that no failure is lost among the lines of a log. */
static bool is_log_line(const struct reader *reader)
{
    const char *name = cell(reader, reader->name), *status = cell(reader, reader->status);
    bool is_ragged = csv_surplus(reader->file) != 0;
    bool is_prose = strchr(name, ' ') != NULL;
    bool is_known = status_of(status) != UNKNOWN_STATUS;

    if (g_hash_table_contains(reader->positions, name))
        return false;
    if (!reader->is_output)
        return *name == '#' && !is_known;
    if (!*name)
        return true;
    if (is_known)
        return is_ragged && is_prose;
    return is_ragged || is_prose || !g_ascii_isalpha(*status) || !time_is_readable(reader);
}

/* Why a row cannot be understood; NULL if it can. The time of one that is no pass is not read. */
static const char *row_fault(const struct reader *reader)
{
    int surplus = csv_surplus(reader->file), status = status_of(cell(reader, reader->status));

    if (!*cell(reader, reader->name))
        return "a row names no case";
    if (status == CASE_FAIL || status == CASE_SKIP)
        return NULL;
    if (surplus > 0 || (surplus < 0 && status != CASE_PASS))
        return internf("a row has %s cells than the header. Quote a name that holds a comma, and "
                       "write times with a decimal point",
                       surplus > 0 ? "more" : "fewer");
    if (status == CASE_PASS && !time_is_readable(reader))
        return internf("the time \"%.40s\" is not a plain number, such as 1234.5. Its unit belongs "
                       "in the header",
                       cell(reader, reader->time));
    return NULL;
}

static struct case_time *case_of_row(struct reader *reader)
{
    const char *name = cell(reader, reader->name);
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(reader->positions, name));

    if (position && reader->series)
        return AT(reader->series, struct case_time, position - 1);
    struct case_time *time = APPEND(&reader->series, &(struct case_time){.name = intern(name)});

    g_hash_table_insert(reader->positions, (char *)time->name,
                        GUINT_TO_POINTER(reader->series->len));
    return time;
}

/* A number has one decimal mark, after any other. */
static void note_mark(struct reader *reader)
{
    const char *time = cell(reader, reader->time), *last = NULL;

    for (const char *at = time; (at = strpbrk(at, ".,")); at++)
        last = at;
    if (!last || strchr(time, *last) != last)
        return;
    struct mark *mark = *last == '.' ? &reader->point : &reader->comma;
    size_t before = strspn(time, "0123456789");

    if (time + before != last || before < 1 || before > 3 || *time == '0' || strlen(last + 1) != 3)
        mark->is_decimal = true;
    else if (!mark->doubtful)
        *mark = (struct mark){mark->is_decimal, intern(time), csv_location(reader->file).line};
}

/* To take 14,000 for 14 would show a thousandfold gain. */
static bool check_mark(const struct reader *reader, struct mark mark, struct mark other,
                       bool is_usual, GError **err)
{
    if (!mark.doubtful || ((mark.is_decimal || is_usual) && !other.is_decimal && !other.doubtful))
        return true;
    return fail_at(err, STATUS_BAD_INPUT, csv_location(reader->file).file, mark.line,
                   "the time \"%s\" may have decimals or thousands. Write every time with a "
                   "decimal point, and with no mark between thousands",
                   mark.doubtful);
}

static void take_row(struct reader *reader, struct case_time *time)
{
    const char *word = cell(reader, reader->status);
    int status = status_of(word);
    double time_us = csv_number(reader->file, reader->time) * reader->unit_us;

    if (status == CASE_PASS)
        note_mark(reader);
    if (status == UNKNOWN_STATUS)
        case_time_mark(time, CASE_FAIL, internf("its status \"%.40s\" is not a known pass", word));
    else if (status != CASE_PASS)
        case_time_mark(time, (enum case_status)status, internf("its status is \"%s\"", word));
    else if (!isfinite(time_us) || time_us <= 0)
        case_time_mark(
            time, CASE_FAIL,
            internf("its time \"%.40s\" is not a number above zero", cell(reader, reader->time)));
    else
        APPEND(&time->samples, (&(struct time_sample){0, time_us, NAN, NAN}));
}

static bool read_rows(struct reader *reader, GError **err)
{
    const char *path = csv_location(reader->file).file;

    while (csv_next(reader->file)) {
        if (is_among(case_headings, cell(reader, reader->name)) &&
            is_among(status_headings, cell(reader, reader->status)))
            return fail_at(err, STATUS_BAD_INPUT, path, csv_location(reader->file).line,
                           "a second header differs from the first. Give all times one unit");
        if (is_log_line(reader) || csv_is_totals(reader->file, reader->status))
            continue;
        const char *fault = row_fault(reader);

        if (!fault)
            take_row(reader, case_of_row(reader));
        else if (reader->is_output)
            case_time_mark(case_of_row(reader), CASE_FAIL, fault);
        else
            return fail_at(err, STATUS_BAD_INPUT, path, csv_location(reader->file).line, "%s",
                           fault);
    }
    return csv_finish(reader->file, err) &&
           check_mark(reader, reader->comma, reader->point, csv_separator(reader->file) == ';',
                      err) &&
           check_mark(reader, reader->point, reader->comma, true, err) &&
           (reader->series ||
            fail_at(err, STATUS_BAD_INPUT, path, 0, "there are no rows of " HEADER));
}

static bool read_table(const char *path, bool is_output, GArray **series, GError **err)
{
    g_autoptr(csv_file) file = csv_open(path, is_header, HEADER, err);

    if (!file)
        return false;
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    struct reader reader = {.file = file,
                            .is_output = is_output,
                            .name = csv_column_among(file, case_headings),
                            .status = csv_column_among(file, status_headings),
                            .positions = positions};

    if (!find_time_column(&reader, err) || !read_rows(&reader, err))
        record_list_free(&case_time_type, &reader.series);
    *series = reader.series;
    return *series != NULL;
}

bool latency_file_read(const char *path, GArray **series, GError **err)
{
    return read_table(path, false, series, err);
}

/* ---- A program's output ---- */

static bool has_heading(const char *line, const char *const *headings)
{
    g_auto(GStrv) cells = g_strsplit_set(line, ",;\t", -1);

    for (char **text = cells; *text; text++)
        if (is_among(headings, g_strstrip(g_strdelimit(*text, "\"", ' '))))
            return true;
    return false;
}

/* An open quote would swallow the rows after it. */
static bool could_be_row(const char *line)
{
    bool is_quoted = false;

    for (const char *at = line; *at; at++)
        is_quoted ^= *at == '"';
    return !is_quoted && strpbrk(line, ",;\t");
}

/* Then there may be a header that was not recognised, and microseconds would be a guess. */
static bool names_another_unit(const char *text)
{
    return g_regex_match_simple("(latency|time|duration)[ _(\\[]+[nm]?s\\b", text,
                                G_REGEX_CASELESS | REGEX_BYTES, 0);
}

bool latency_output_read(const GString *output, const char *folder, GArray **series, GError **err)
{
    /* Colours, byte order marks and NUL bytes. */
    g_autoptr(GRegex) noise =
        g_regex_new("\\e\\[[0-9;]*[A-Za-z]|\\xef\\xbb\\xbf|\\x00", REGEX_BYTES, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(noise, output->str, (gssize)output->len, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GString) table = g_string_new(NULL);
    const char *path = path_join(folder, "measured.csv");
    char **header = lines;

    while (*header && !(could_be_row(*header) && has_heading(*header, status_headings)))
        header++;
    if (!*header && !names_another_unit(text))
        g_string_append(table, HEADER "\n");
    for (char **line = *header ? header : lines; *line; line++)
        if (could_be_row(*line))
            g_string_append_printf(table, "%s\n", *line);
    return file_write_text(path, table->str, err) && read_table(path, true, series, err);
}
