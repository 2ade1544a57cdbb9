/* Whole reports of a run. */
#pragma once

#include "orchestrator/record/times.h"
#include "orchestrator/report/document.h"

#define SUMMARY_SUFFIX "_optim_summary.md"

/* summary.c: <op>_optim_summary.md, and the same in short for the terminal. */
void report_summary(struct document *document, const struct rule_base *rules,
                    const struct run *run);
void report_overview(struct document *document, const struct run *run);

/* conditions.c: those of the baseline, which several reports share. */
void add_conditions(struct document *document, const struct run *run);

/* performance.c: <op>_baseline_report.md, its times alone, and <op>_simulator_report.md. */
void add_baseline_times(struct document *document, const struct run *run);
void report_baseline(struct document *document, const struct run *run);
void report_simulator(struct document *document, const struct run *run);
/* Their heading, from the catalogue's `key`, and their body, which `optim profile` shows too. The
 * lists are of struct run_case and of struct evidence. */
void add_performance_title(struct document *document, const char *op,
                           const struct backend_facts *backend, const char *key);
void add_breakdown(struct document *document, const GArray *cases, const GArray *evidence,
                   const struct backend_facts *backend);

/* precision.c: <op>_precision_report.md and .json, of the result. */
void report_precision(struct document *document, const struct run *run);
cJSON *report_precision_json(const struct run *run);

/* rounds.c */
struct text report_round_line(const struct run *run, const struct round *round);
char *report_commit_message(const struct run *run, const struct round *round);

/* files.c: writes them all into the operator's test folder. */
bool reports_write(const struct session *session, const struct run *run, GError **err);
/* The paths of those files (strings), the summary first. */
GArray *reports_paths(const struct run *run);
