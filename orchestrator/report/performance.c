/* The performance reports: of the baseline, and of the result. */
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

static void add_performance_title(struct document *document, const char *op,
                                  const struct backend_facts *backend, const char *key)
{
    add_heading(document, 1,
                SAY(key, WITH("op", "%s", op), WITH_TEXT("clock", say_clock(backend)),
                    WITH_TEXT("soc", say_chip(backend))));
    add_paragraph(document, say_caption(backend));
}

static void add_breakdown(struct document *document, const GArray *cases, const GArray *evidence,
                          const struct backend_facts *backend)
{
    add_heading(document, 2, text_lookup("heading.times"));
    add_times_table(document, cases, evidence);
    add_heading(document, 2, text_lookup("heading.pipes"));
    add_paragraph(document, text_lookup("times.pipes"));
    add_pipes_table(document, cases, NULL, evidence);
    add_heading(document, 2, text_lookup("heading.hot_lines"));
    add_hot_lines(document, evidence);
    add_heading(document, 2, text_lookup("heading.analysis"));
    add_bullet(document, SAY("insight.limit", WITH_TEXT("limit", say_bottleneck(evidence))));
    add_bullet(document, say_floor(evidence));
    add_checks_not_run(document, backend->checks_not_run);
}

void add_baseline_times(struct document *document, const struct run *run)
{
    g_autoptr(GArray) rows = measurement_rows(&run->measured, run->cases);

    if (run->backend.simulated) {
        add_times_table(document, run->cases, run->evidence);
    } else {
        add_measured_times(document, rows, &run->measured);
        add_measured_pipes(document, rows, run->measured.before);
    }
}

void report_baseline(struct document *document, const struct run *run)
{
    add_performance_title(document, run->op, &run->backend, "title.baseline");
    add_shrunk_note(document, run->conditions.shrunk_from);
    if (run->backend.simulated)
        add_breakdown(document, run->cases, run->evidence, &run->backend);
    else
        add_baseline_times(document, run);
    add_heading(document, 2, text_lookup("heading.conditions"));
    add_conditions(document, run);
    if (!run->cases)
        return;
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.strides");
    add_text_column(document, "column.dtype");
    for (guint i = 0; i < run->cases->len; i++) {
        const struct run_case *each = AT(run->cases, struct run_case, i);

        add_cellf(document, "%u", i);
        add_cellf(document, "%s", each->shapes);
        add_cellf(document, "%s", each->strides);
        add_cellf(document, "%s", each->dtypes);
    }
}

void report_simulator(struct document *document, const struct run *run)
{
    add_performance_title(document, run->op, &run->backend, "title.simulator");
    add_shrunk_note(document, run->conditions.shrunk_from);
    add_paragraph(document, SAY("times.of", WITH("branch", "%s", run_branch(run, "result")),
                                WITH("commit", "%.12s", run_result_commit(run))));
    add_breakdown(document, run->cases, run_result_evidence(run), &run->backend);
}
