/* Tables of times. */
#include "orchestrator/gate/speed.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>

enum { HOT_LINES = 10 };

static void start_case_table(struct document *document)
{
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.dtype");
}

static void start_case_row(struct document *document, const GArray *cases, guint index)
{
    add_cellf(document, "%u", index);
    add_cellf(document, "%s", AT(cases, struct run_case, index)->shapes);
    add_cellf(document, "%s", AT(cases, struct run_case, index)->dtypes);
}

void add_times_table(struct document *document, const GArray *cases, const GArray *evidence)
{
    start_case_table(document);
    add_number_column(document, "column.time");
    add_number_column(document, "column.reference");
    add_number_column(document, "column.floor");
    add_number_column(document, "column.above_floor");
    for (guint i = 0; i < LENGTH(evidence); i++) {
        const struct evidence *each = AT(evidence, struct evidence, i);

        start_case_row(document, cases, i);
        add_cellf(document, "%s", say_time(each->time_us));
        add_cell(document, text_lookup("word.not_tested"));
        add_cellf(document, "%s", say_time(each->floor_us));
        add_cellf(document, "%s", say_ratio(above_floor(each)));
    }
}

static void add_share(struct document *document, double part, double whole)
{
    add_cellf(document, "%.0f%%", whole > 0 ? 100 * part / whole : 0);
}

void add_pipes_table(struct document *document, const GArray *cases, const GArray *numbers,
                     const GArray *evidence)
{
    static const char *const keys[] = {
        "column.time", "column.cores", "column.launch", "column.scalar", "column.vector",
        "column.mte2", "column.mte3",  "column.ub",     "column.copy",   "column.floor"};

    start_case_table(document);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_number_column(document, keys[i]);
    for (guint i = 0; i < LENGTH(evidence); i++) {
        const struct evidence *each = AT(evidence, struct evidence, i);

        start_case_row(document, cases, numbers ? *AT(numbers, guint, i) : i);
        add_cellf(document, "%s", say_time(each->time_us));
        add_cellf(document, "%d", each->cores_busy);
        add_share(document, each->launch_us + each->host_us, each->time_us);
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            add_share(document, each->pipe_us[pipe], each->time_us);
        add_cellf(document, "%s", text_bytes((double)each->ub_peak_bytes));
        add_cellf(document, "%s", say_bytes(bytes_per_copy(each, COPIES_IN | COPIES_OUT)));
        add_cellf(document, "%s", say_time(each->floor_us));
    }
}

static void add_site(GArray **lines, const struct site_stats *site, double share)
{
    struct site_stats *line = NULL;

    EACH (struct site_stats, known, *lines)
        if (known->at.file == site->at.file && known->at.line == site->at.line &&
            known->api == site->api)
            line = known;
    if (!line) {
        struct site_stats fresh = {.at = site->at, .api = site->api};

        line = APPEND(lines, &fresh);
    }
    line->calls += site->calls;
    line->bytes += site->bytes;
    line->busy_us += share;
}

static int busiest_first(const void *a, const void *b)
{
    double first = ((const struct site_stats *)a)->busy_us;
    double second = ((const struct site_stats *)b)->busy_us;

    return (first < second) - (first > second);
}

GArray *list_hot_lines(const GArray *evidence)
{
    GArray *lines = NULL;

    EACH (const struct evidence, each, evidence)
        EACH (const struct site_stats, site, each->time_us > 0 ? each->sites : NULL)
            add_site(&lines, site, site->busy_us / each->time_us / evidence->len);
    if (lines)
        g_array_sort(lines, busiest_first);
    return lines;
}

void add_hot_lines(struct document *document, const GArray *evidence)
{
    g_autoptr(GArray) lines = list_hot_lines(evidence);

    if (!lines)
        return;
    add_table(document);
    add_text_column(document, "column.where");
    add_text_column(document, "column.api");
    add_number_column(document, "column.calls");
    add_number_column(document, "column.per_call");
    add_number_column(document, "column.busy");
    for (guint i = 0; i < MIN(lines->len, HOT_LINES); i++) {
        const struct site_stats *line = AT(lines, struct site_stats, i);

        add_cellf(document, "%s", say_location(line->at));
        add_cellf(document, "%s", line->api);
        add_cellf(document, "%" G_GINT64_FORMAT, line->calls);
        add_cellf(document, "%s", text_bytes((double)line->bytes / (double)MAX(line->calls, 1)));
        add_share(document, line->busy_us, 1);
    }
}

void start_row_table(struct document *document, const GArray *rows)
{
    if (rows_have_shapes(rows)) {
        start_case_table(document);
    } else {
        add_table(document);
        add_text_column(document, "column.case");
    }
}

void start_row(struct document *document, const struct time_row *row)
{
    add_cellf(document, "%s", row->name);
    if (row->shapes) {
        add_cellf(document, "%s", row->shapes);
        add_cellf(document, "%s", row->dtypes);
    }
}

void add_comparison(struct document *document, const struct run *run, bool is_short)
{
    g_autoptr(GArray) rows = run_rows(run);
    bool has_ratio = !is_short || !run->backend.simulated;

    start_row_table(document, rows);
    add_number_column(document, "column.baseline");
    add_number_column(document, "column.optimized");
    add_number_column(document, "column.speedup");
    add_number_column(document, "column.reference");
    if (has_ratio)
        add_number_column(document, "column.versus_reference");
    if (run->backend.simulated)
        add_number_column(document, "column.floor");
    EACH (const struct time_row, row, rows) {
        start_row(document, row);
        add_cellf(document, "%s", say_time(row->before_us));
        add_cellf(document, "%s", say_time(row->after_us));
        add_cellf(document, "%s", say_ratio(row_speedup(row)));
        add_cell(document, say_tested_time(row->reference_us));
        if (has_ratio)
            add_cell(document, isnan(row->reference_us)
                                   ? text_lookup("word.not_tested")
                                   : text_plain(say_ratio(row->reference_us / row->after_us)));
        if (run->backend.simulated)
            add_cellf(document, "%s", say_time(row->floor_us));
    }
}
