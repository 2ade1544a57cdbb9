/* The result against the reference, on a card. */
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

#include <math.h>

struct tally {
    int cases;
    int compared;
    int wins;
    int losses;
    double sum; /* of the ratios: that layout's mean is the arithmetic one */
};

/* Of one dtype, or of all for NULL. */
static struct tally count_rows(const GArray *rows, const char *dtypes)
{
    struct tally tally = {0};

    EACH (const struct time_row, row, rows) {
        double ratio = row->reference_us / row->after_us;

        if (dtypes && row->dtypes != dtypes)
            continue;
        tally.cases++;
        tally.compared += !isnan(ratio);
        tally.wins += ratio > 1;
        tally.losses += ratio < 1;
        tally.sum += isnan(ratio) ? 0 : ratio;
    }
    return tally;
}

static struct text say_plain_ratio(double ratio)
{
    return isnan(ratio) ? text_lookup("word.not_tested") : text_plain(internf("%.3f", ratio));
}

static const char *const tally_keys[] = {"column.case_count", "column.mean_ratio", "column.wins",
                                         "column.losses"};

/* The figure that tally_keys[index] names. */
static struct text say_tally(struct tally tally, size_t index)
{
    const struct text figures[] = {
        text_plain(internf("%d", tally.cases)),
        say_plain_ratio(tally.compared ? tally.sum / tally.compared : NAN),
        text_plain(tally.compared ? internf("%d", tally.wins) : "-"),
        text_plain(tally.compared ? internf("%d", tally.losses) : "-"),
    };

    return figures[index];
}

static void add_cases(struct document *document, const GArray *rows)
{
    add_heading(document, 2, text_lookup("heading.upstream_times"));
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.upstream_dtype");
    add_number_column(document, "column.custom");
    add_number_column(document, "column.native");
    add_number_column(document, "column.ratio");
    EACH (const struct time_row, row, rows) {
        start_row(document, row);
        add_cellf(document, "%s", say_time(row->after_us));
        add_cell(document, say_tested_time(row->reference_us));
        add_cell(document, say_plain_ratio(row->reference_us / row->after_us));
    }
}

static void add_totals(struct document *document, const GArray *rows)
{
    g_autoptr(GArray) dtypes = NULL;

    add_heading(document, 2, text_lookup("heading.all_cases"));
    add_table(document);
    add_text_column(document, "column.figure");
    add_number_column(document, "column.value");
    for (size_t i = 0; i < G_N_ELEMENTS(tally_keys); i++) {
        add_cell(document, text_lookup(tally_keys[i]));
        add_cell(document, say_tally(count_rows(rows, NULL), i));
    }
    add_heading(document, 3, text_lookup("heading.times_by_dtype"));
    add_table(document);
    add_text_column(document, "column.upstream_dtype");
    for (size_t i = 0; i < G_N_ELEMENTS(tally_keys); i++)
        add_number_column(document, tally_keys[i]);
    EACH (const struct time_row, row, rows)
        strings_add_once(&dtypes, row->dtypes);
    EACH (const char *, name, dtypes) {
        add_cellf(document, "%s", *name);
        for (size_t i = 0; i < G_N_ELEMENTS(tally_keys); i++)
            add_cell(document, say_tally(count_rows(rows, *name), i));
    }
}

void report_profiler(struct document *document, const struct run *run)
{
    const struct measurement *measurement = run_measurement(run);
    const GArray *series = measurement_result(measurement);
    g_autoptr(GArray) rows = run_rows(run);
    struct text bottleneck = say_measured_bottleneck(series);

    add_heading(document, 1, text_lookup("title.profiler"));
    add_paragraph(document,
                  say_then(SAY("times.on_card", WITH("op", "%s", run->op),
                               WITH("soc", "%s", run->backend.soc)),
                           SAY("times.of", WITH("branch", "%s", run_branch(run, "result")),
                               WITH("commit", "%.12s", run_result_commit(run)))));
    add_shrunk_note(document, run->conditions.shrunk_from);
    add_cases(document, rows);
    add_totals(document, rows);
    add_heading(document, 2, text_lookup("heading.upstream_analysis"));
    add_bullet(document, say_versus_reference(rows));
    add_bullet(document, bottleneck.in[0] ? bottleneck : text_lookup("insight.no_pipes"));
    add_bullet(document, say_noise(series));
    add_heading(document, 2, text_lookup("heading.samples"));
    add_measured_times(document, rows, measurement);
    add_measured_pipes(document, rows, series);
    add_heading(document, 2, text_lookup("heading.conditions"));
    add_conditions(document, run);
}
