/* What the simulator foretold of a measured run. */
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>

struct text say_prediction(const struct run *run)
{
    double predicted = speed_mean(run->evidence, run_result_evidence(run));

    if (run_kept_count(run) == 0 || isnan(predicted))
        return (struct text){0};
    return SAY("insight.predicted", WITH("predicted", "%s", say_ratio(predicted)),
               WITH("measured", "%s", say_ratio(run_speedup(run))));
}

void add_predictions(struct document *document, const struct run *run)
{
    static const char *const keys[] = {"column.simulated_baseline", "column.measured_baseline",
                                       "column.simulated_result", "column.measured_result"};
    g_autoptr(GArray) rows = run_rows(run);

    if (run->backend.simulated || !run->evidence || !rows_have_shapes(rows))
        return;
    add_heading(document, 3, text_lookup("heading.predictions"));
    start_row_table(document, rows);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_number_column(document, keys[i]);
    for (guint i = 0; i < rows->len; i++) {
        const struct time_row *row = AT(rows, struct time_row, i);

        start_row(document, row);
        add_cellf(document, "%s", say_time(evidence_time_us(run->evidence, i)));
        add_cellf(document, "%s", say_time(row->before_us));
        add_cellf(document, "%s", say_time(evidence_time_us(run_result_evidence(run), i)));
        add_cellf(document, "%s", say_time(row->after_us));
    }
}
