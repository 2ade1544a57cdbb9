/* The parts of a report that only measured times have. Rows are struct time_row. */
#pragma once

#include "orchestrator/record/times.h"
#include "orchestrator/report/document.h"

/* measured.c */
/* Bullets: how the times were taken, and where. */
void add_method(struct document *document, const struct backend_facts *backend,
                const struct timing_settings *timing);
/* Whether a card timed eager launches or a graph; no text for another clock. */
struct text say_regime(const struct run *run);
void add_environment(struct document *document, const struct backend_facts *backend);
/* The result's side of `measurement` with its spread, and why any time is missing. */
void add_measured_times(struct document *document, const GArray *rows,
                        const struct measurement *measurement);
/* Nothing, and no text, if the series has no pipe shares. */
void add_measured_pipes(struct document *document, const GArray *rows, const GArray *series);
struct text say_measured_bottleneck(const GArray *series);
/* "99% confidence interval 1.10x to 1.14x"; no text if only one build was timed. */
struct text say_interval(const struct measurement *measurement);
struct text say_noise(const GArray *series);
struct text say_versus_reference(const GArray *rows);

/* predictions.c: the simulator's times beside those of a measured run. Nothing without them. */
void add_predictions(struct document *document, const struct run *run);
struct text say_prediction(const struct run *run);

/* profiler_report.c: <op>_torch_npu_profiler_report.md, in the layout of Ascend/agent-skills. */
void report_profiler(struct document *document, const struct run *run);
