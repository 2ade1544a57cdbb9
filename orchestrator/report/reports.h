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

/* precision.c: <op>_precision_report.md and .json, of the result. */
void report_precision(struct document *document, const struct run *run);
cJSON *report_precision_json(const struct run *run);

/* run_picture.c: the path of its SVG file from the project root, or NULL if it has no picture; that
 * file's content; and the summary's section, if it has one. */
const char *run_picture_path(const struct run *run);
char *run_picture_svg(const struct run *run, enum language language);
void add_run_picture(struct document *document, const struct run *run);

/* rounds.c */
struct text report_round_line(const struct run *run, const struct round *round);
char *report_commit_message(const struct run *run, const struct round *round);

/* files.c: writes them all into the operator's test folder, and the picture beside the record. */
bool reports_write(const struct session *session, const struct run *run, GError **err);
/* The paths of those files (strings), the summary first. */
GArray *reports_paths(const struct run *run);
