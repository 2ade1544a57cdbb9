/* The precision report of a run's result, as Markdown and in upstream's JSON form. */
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

static void add_overview(struct document *document, const struct run *run)
{
    const struct precision *precision = run_result_precision(run);
    struct precision_counts counts = precision_count(precision);

    add_heading(document, 2, text_lookup("heading.overview"));
    add_paragraph(document, SAY(precision->card_calls ? "precision.of_card" : "precision.of",
                                WITH("calls", "%d", precision->card_calls),
                                WITH("branch", "%s", run_branch(run, "result")),
                                WITH("cores", "%d", run->conditions.vector_cores),
                                WITH("other", "%d", run->conditions.other_vector_cores)));
    add_table(document);
    add_number_column(document, "column.total");
    add_number_column(document, "column.passed");
    add_number_column(document, "column.failed");
    add_number_column(document, "column.pass_rate");
    add_cellf(document, "%d", counts.run);
    add_cellf(document, "%d", counts.run - counts.failed);
    add_cellf(document, "%d", counts.failed);
    add_cellf(document, "%.1f%%", 100.0 * (counts.run - counts.failed) / MAX(counts.run, 1));
}

static void add_standard(struct document *document, const struct run *run)
{
    add_heading(document, 2, text_lookup("heading.standard"));
    add_code(
        document, "text",
        "e = |actual - expected| / max(|expected|, RMS(expected) / 16, smallest normal number)");
    add_paragraph(document, text_lookup("precision.standard"));
    add_table(document);
    add_text_column(document, "column.dtype");
    add_number_column(document, "column.tolerance");
    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (dtype_is_float(dtype)) {
            add_cellf(document, "%s", dtype_names[dtype]);
            add_cellf(document, "%.3g", *AT(run->conditions.tolerances, double, dtype));
        }
}

static void add_results(struct document *document, const struct precision *precision, bool boundary)
{
    static const char *const keys[] = {"column.mean_error", "column.max_error", "column.mere",
                                       "column.mare"};

    add_heading(document, 2, text_lookup(boundary ? "heading.boundary" : "heading.shapes"));
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.category");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.dtype");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_number_column(document, keys[i]);
    add_text_column(document, "column.status");
    for (guint i = 0; i < LENGTH(precision->rows); i++) {
        const struct precision_row *row = AT(precision->rows, struct precision_row, i);
        const struct deviation *d = &row->deviation;
        const double errors[] = {d->mean_error, d->max_error, d->mere, d->mare};

        if (!row->counted || (row->kind == SAMPLE_BOUNDARY) != boundary)
            continue;
        add_cellf(document, "%u", i);
        add_cell(document, boundary ? say_named("fill", fill_names[row->fill])
                                    : say_named("sample", sample_kind_names[row->kind]));
        add_cellf(document, "%s", row->shapes);
        add_cellf(document, "%s", row->dtypes);
        for (size_t j = 0; j < G_N_ELEMENTS(errors); j++)
            add_cellf(document, "%.2e", errors[j]);
        add_cell(document, say_named("verdict", verdict_names[row->verdict]));
    }
}

static void add_dtype_totals(struct document *document, const struct precision *precision)
{
    g_autoptr(GArray) names = NULL;

    EACH (const struct precision_row, row, precision->rows)
        if (row->counted)
            strings_add_once(&names, row->dtypes);
    add_heading(document, 2, text_lookup("heading.by_dtype"));
    add_table(document);
    add_text_column(document, "column.dtype");
    add_number_column(document, "column.total");
    add_number_column(document, "column.passed");
    add_number_column(document, "column.max_error");
    EACH (const char *, name, names) {
        int total = 0, passed = 0;
        double largest = 0;

        EACH (const struct precision_row, row, precision->rows)
            if (row->counted && row->dtypes == *name) {
                total++;
                passed += row->passed;
                largest = MAX(largest, row->deviation.max_error);
            }
        add_cellf(document, "%s", *name);
        add_cellf(document, "%d", total);
        add_cellf(document, "%d", passed);
        add_cellf(document, "%.2e", largest);
    }
}

static void add_left_out(struct document *document, const struct precision *precision)
{
    add_heading(document, 2, text_lookup("heading.left_out"));
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.dtype");
    add_text_column(document, "column.values");
    add_text_column(document, "column.status");
    add_text_column(document, "column.why");
    for (guint i = 0; i < LENGTH(precision->rows); i++) {
        const struct precision_row *row = AT(precision->rows, struct precision_row, i);

        if (row->counted)
            continue;
        add_cellf(document, "%u", i);
        add_cellf(document, "%s", row->shapes);
        add_cellf(document, "%s", row->dtypes);
        add_cell(document, say_named("fill", fill_names[row->fill]));
        add_cell(document, say_named("verdict", verdict_names[row->verdict]));
        add_cell(document,
                 row->message ? text_plain(row->message) : text_lookup("precision.not_demanded"));
    }
}

void report_precision(struct document *document, const struct run *run)
{
    const struct precision *precision = run_result_precision(run);
    struct precision_counts counts = precision_count(precision);

    add_heading(document, 1,
                SAY("title.precision", WITH("op", "%s", run->op),
                    WITH_TEXT("clock", text_lookup(precision->card_calls ? "clock.measured"
                                                                         : "clock.simulated")),
                    WITH_TEXT("soc", say_chip(&run->backend))));
    add_shrunk_note(document, run->conditions.shrunk_from);
    add_overview(document, run);
    add_heading(document, 2, text_lookup("heading.key_findings"));
    add_bullet(document, say_precision(precision, run->conditions.reference_file));
    add_bullet(document, say_one_chip(precision, run->conditions.other_vector_cores));
    add_precision_notes(document, precision);
    add_faults(document, precision->faults);
    g_autoptr(GArray) unchecked = run_checks_not_run(run);

    add_checks_not_run(document, unchecked);
    add_standard(document, run);
    add_results(document, precision, false);
    add_results(document, precision, true);
    add_dtype_totals(document, precision);
    if ((int)LENGTH(precision->rows) > counts.run)
        add_left_out(document, precision);
}

cJSON *report_precision_json(const struct run *run)
{
    const GArray *rows = run_result_precision(run)->rows;
    cJSON *json = cJSON_CreateArray();

    for (guint i = 0; i < LENGTH(rows); i++) {
        const struct precision_row *row = AT(rows, struct precision_row, i);
        const struct deviation *d = &row->deviation;

        if (!row->counted)
            continue;
        cJSON *entry = cJSON_CreateObject();

        cJSON_AddItemToArray(json, entry);
        cJSON_AddNumberToObject(entry, "case_id", i + 1);
        cJSON_AddStringToObject(entry, "category", sample_kind_names[row->kind]);
        cJSON_AddStringToObject(entry, "description", fill_names[row->fill]);
        cJSON_AddStringToObject(entry, "shape", row->shapes);
        cJSON_AddStringToObject(entry, "dtype", row->dtypes);
        cJSON_AddNumberToObject(entry, "numel", (double)row->elements);
        cJSON_AddNumberToObject(entry, "max_abs_err", d->max_abs_error);
        cJSON_AddNumberToObject(entry, "mean_abs_err", d->mean_abs_error);
        cJSON_AddNumberToObject(entry, "MARE", d->mare);
        cJSON_AddNumberToObject(entry, "MERE", d->mere);
        cJSON_AddNumberToObject(entry, "cosine_sim", d->cosine);
        cJSON_AddNumberToObject(entry, "threshold", d->tolerance);
        cJSON_AddBoolToObject(entry, "passed", row->passed);
        cJSON_AddNumberToObject(entry, "mean_error", d->mean_error);
        cJSON_AddNumberToObject(entry, "max_error", d->max_error);
        cJSON_AddBoolToObject(entry, "simulated", !run_result_precision(run)->card_calls);
    }
    return json;
}
