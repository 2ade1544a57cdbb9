/* The parts that reports are put together from. Each adds blocks to a document; whoever calls it
 * adds the heading above them. Evidence is a list of struct evidence, one for each case. */
#pragma once

#include "orchestrator/record/times.h"
#include "orchestrator/report/document.h"

/* findings.c */
/* struct finding, each as a numbered item. `op` is how a command line names their operator. */
enum fix_standing {
    FIXES_TRIED,   /* optim's own have been built and timed */
    FIXES_UNTRIED, /* so one that applies may yet come to nothing */
    FIXES_BLOCKED, /* the operator does not run */
};
void add_finding_list(struct document *document, const GArray *findings, const char *op,
                      enum fix_standing standing);
/* Those of a run's first review, each with what became of it. */
void add_findings(struct document *document, const struct review *review, const struct run *run);
void add_findings_table(struct document *document, const struct run *run);
/* "1.23x" or "unknown"; and that as a sentence, with its basis. */
struct text say_gain(const struct finding *finding);
struct text say_finding_gain(const struct finding *finding);
/* Where to read on. `page` may be NULL. */
struct text say_page(const char *rule, const char *page);
/* The rules without a finding in sight; with their titles, unless `rules` is NULL. */
void add_rule_states(struct document *document, const struct rule_base *rules,
                     const struct review *review);
/* The guards that the code already breaks, where it differs from design.md, and other notes: each
 * under a heading of that level, if there are any. */
void add_review_notes(struct document *document, const struct review *review, int level);

/* times.c */
/* The columns, and the cells, that say which case a struct time_row is. */
void start_row_table(struct document *document, const GArray *rows);
void start_row(struct document *document, const struct time_row *row);
void add_times_table(struct document *document, const GArray *cases, const GArray *evidence);
/* `numbers` (guint) tells the case of each evidence; NULL if every case has one. */
void add_pipes_table(struct document *document, const GArray *cases, const GArray *numbers,
                     const GArray *evidence);
/* struct site_stats, the busiest first, whose `busy_us` is their mean share of a case's time. */
GArray *list_hot_lines(const GArray *evidence);
void add_hot_lines(struct document *document, const GArray *evidence);
/* Baseline, optimised and reference. The short form leaves out the ratio to the reference. */
void add_comparison(struct document *document, const struct run *run, bool is_short);

/* rounds.c */
void add_rounds_table(struct document *document, const struct run *run);
void add_round(struct document *document, const struct run *run, const struct round *round);
/* Why each reverted round was reverted, and why the loop stopped. */
void add_round_notes(struct document *document, const struct run *run);
struct text say_stop(const struct run *run);

/* patches.c: a line for each that is offered; one for each that is not; and all in full. */
void add_patch_offers(struct document *document, const struct run *run);
void add_withheld_patches(struct document *document, const struct run *run);
void add_patches(struct document *document, const struct run *run);

/* checks.c */
/* "42 precision cases pass against x_reference.py." `reference_file` may be NULL. */
struct text say_precision(const struct precision *precision, const char *reference_file);
/* The end of that: ignored outputs and, in a measured run, where they ran and the own tests. */
struct text say_other_checks(const struct precision *precision);
/* That the baseline is right on some cases on one chip, or one call, alone; or no text. */
struct text say_one_chip(const struct precision *precision, int other_cores);
/* That the cases are smaller than the Model's `shapes`; nothing for NULL. */
void add_shrunk_note(struct document *document, const char *shapes);
/* The cases that do not count, and why. */
void add_precision_notes(struct document *document, const struct precision *precision);
/* The first `most` cases that count and fail with a message of their own; for G_MAXINT, all. */
void add_failures(struct document *document, const struct precision *precision, int most);
void add_faults(struct document *document, const GArray *faults);
void add_checks_not_run(struct document *document, const GArray *ids);

/* insights.c: what the evidence and the rounds add up to. */
struct text say_bottleneck(const GArray *evidence);
struct text say_pipe(enum pipe pipe);
/* Time over the bandwidth floor, or over that and the launch: a geometric mean, or NaN. */
double mean_above_floor(const GArray *evidence, bool with_launch);
struct text say_floor(const GArray *evidence);
/* How far the result is from the floor, and its largest loss; no text without evidence. */
struct text say_outlook(const struct run *run);
void add_conclusions(struct document *document, const struct run *run);
void add_next_experiment(struct document *document, const struct run *run);
