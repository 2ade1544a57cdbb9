/* The summary of a run, in full for its file and in short for the terminal. */
#include "orchestrator/gate/speed.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

static struct text say_headline(const struct run *run)
{
    const char *key = "headline.nothing";

    if (run_kept_count(run) > 0)
        key = run->backend.simulated && run_speedup(run) < SPEED_CERTAIN_FROM ? "headline.probable"
                                                                              : "headline.faster";
    else if (run->state < STATE_REPORT)
        key = "headline.unfinished";
    return SAY(key, WITH("op", "%s", run->op), WITH("speedup", "%s", say_ratio(run_speedup(run))),
               WITH_TEXT("clock", say_clock(&run->backend)), WITH("soc", "%s", run->backend.soc));
}

static int count_errors(const GArray *faults)
{
    int count = 0;

    EACH (const struct fault, fault, faults)
        count += fault->severity == SEVERITY_ERROR;
    return count;
}

static const char *say_git(const struct run *run)
{
    return run->git_folder ? internf("git --git-dir=%s", say_argument(run->git_folder)) : "git";
}

static void add_opening(struct document *document, const struct run *run)
{
    const struct precision *precision = run_result_precision(run);
    struct precision_counts counts = precision_count(precision);
    struct text status = {0};

    add_heading(document, 1, say_headline(run));
    if (run->rounds)
        status = SAY("opening.rounds", WITH("kept", "%d", run_kept_count(run)),
                     WITH("count", "%u", run->rounds->len));
    status = say_then(status, say_precision(precision, run->conditions.reference_file));
    if (run->backend.simulated)
        status = say_then(status, text_lookup("opening.no_card"));
    add_paragraph(document, status);
    add_shrunk_note(document, run->conditions.shrunk_from);
    if (count_errors(precision->faults) > 0 || counts.uncounted_wrong > 0)
        add_paragraph(document, SAY("opening.faults", WITH("op", "%s", say_argument(run->op))));
    if (counts.one_chip_only > 0)
        add_paragraph(document, SAY("opening.one_chip", WITH("count", "%d", counts.one_chip_only),
                                    WITH("other", "%d", run->conditions.other_vector_cores)));
    if (counts.newly_taken > 0)
        add_paragraph(document,
                      SAY("opening.newly_taken", WITH("count", "%d", counts.newly_taken)));
    if (run_kept_count(run) > 0)
        add_paragraph(document,
                      SAY(run->has_edits || run->git_folder ? "opening.apply" : "opening.merge",
                          WITH("op", "%s%s", say_argument(run->op),
                               run->is_superseded ? internf(" --run %d", run->number) : ""),
                          WITH("branch", "%s", say_argument(run_branch(run, "result")))));
}

static struct text say_tolerances(const struct conditions *conditions)
{
    struct text list = {0};

    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (dtype_is_float(dtype))
            list = say_and(list, text_plain(internf("%s %.3g", dtype_names[dtype],
                                                    *AT(conditions->tolerances, double, dtype))));
    return list;
}

void add_conditions(struct document *document, const struct run *run)
{
    const struct conditions *c = &run->conditions;

    add_bullet(document,
               SAY("conditions.chip", WITH("soc", "%s", run->backend.soc),
                   WITH("cores", "%d", c->vector_cores),
                   WITH("ub", "%s", text_bytes((double)c->ub_bytes)),
                   WITH("backend", "%s", run->backend.name), WITH_TEXT("why", run->backend.why)));
    add_bullet(document,
               SAY(run->has_edits && !run->git_folder ? "conditions.edited" : "conditions.sources",
                   WITH("branch", "%s", run_branch(run, "baseline")),
                   WITH("commit", "%.12s", run->baseline_commit)));
    add_bullet(document,
               SAY("conditions.cases", WITH("count", "%u", LENGTH(run->cases)),
                   WITH("file", "%s", c->cases_file), WITH("digest", "%.12s", c->cases_digest),
                   WITH("seed", "%" G_GINT64_FORMAT, c->seed)));
    add_bullet(document, c->reference_file
                             ? SAY("conditions.reference", WITH("file", "%s", c->reference_file),
                                   WITH("python", "%s", c->python))
                             : text_lookup("conditions.no_reference"));
    add_bullet(document, SAY("conditions.tolerances", WITH_TEXT("list", say_tolerances(c))));
    add_bullet(document, SAY("conditions.versions", WITH("version", "%s", c->version),
                             WITH("compiler", "%s", run->backend.compiler)));
    add_bullet(document, SAY("conditions.flags", WITH("flags", "%s", run->backend.flags)));
    add_bullet(document, SAY("conditions.command", WITH("command", "%s", c->command)));
}

static void add_findings_section(struct document *document, const struct rule_base *rules,
                                 const struct run *run)
{
    const struct review *review = &run->first_review;

    add_heading(document, 2, text_lookup("heading.findings"));
    add_heading(document, 3, text_lookup("heading.problems"));
    add_findings(document, review, run);
    add_heading(document, 3, text_lookup("heading.clean"));
    add_rule_states(document, rules, review);
    if (review->notes || review->breaches) {
        add_heading(document, 3, text_lookup("heading.notes"));
        add_review_notes(document, review);
    }
    add_heading(document, 3, text_lookup("heading.hypothesis"));
    add_bullet(document, SAY("hypothesis.fact", WITH_TEXT("clock", say_clock(&run->backend)),
                             WITH_TEXT("limit", say_bottleneck(run->evidence))));
    add_bullet(document, text_lookup("hypothesis.inference"));
    if (run->backend.simulated)
        add_bullet(document, text_lookup("hypothesis.uncertainty"));
    add_heading(document, 3, text_lookup("heading.plan"));
    add_paragraph(document,
                  SAY("plan.gate", WITH("least", "%g", run->conditions.limits.min_gain_percent),
                      WITH("percent", "%g", run->conditions.limits.regression_percent),
                      WITH("time", "%g", run->conditions.limits.regression_us),
                      WITH("cores", "%d", run->conditions.vector_cores),
                      WITH("other", "%d", run->conditions.other_vector_cores)));
}

static void add_baseline_section(struct document *document, const struct run *run)
{
    add_heading(document, 2, text_lookup("heading.baseline"));
    add_heading(document, 3, text_lookup("heading.current"));
    add_conditions(document, run);
    add_bullet(document,
               say_labelled("label.precision",
                            say_precision(&run->precision, run->conditions.reference_file)));
    add_precision_notes(document, &run->precision);
    add_faults(document, run->precision.faults);
    add_paragraph(document, SAY("times.caption", WITH_TEXT("clock", say_clock(&run->backend))));
    add_times_table(document, run->cases, run->evidence);
}

static void add_final_section(struct document *document, const struct run *run)
{
    const char *op = say_argument(run->op);

    add_heading(document, 2, text_lookup("heading.final"));
    add_paragraph(document, SAY("times.caption", WITH_TEXT("clock", say_clock(&run->backend))));
    add_comparison(document, run, false);
    add_heading(document, 3, text_lookup("heading.totals"));
    add_bullet(document, SAY("totals.mean", WITH("speedup", "%s", say_ratio(run_speedup(run))),
                             WITH_TEXT("clock", say_clock(&run->backend))));
    add_bullet(document,
               say_labelled("label.precision", say_precision(run_result_precision(run),
                                                             run->conditions.reference_file)));
    if (run_kept_count(run) > 0) {
        add_precision_notes(document, run_result_precision(run));
        add_faults(document, run_result_precision(run)->faults);
    }
    add_heading(document, 3, text_lookup("heading.verification"));
    add_checks_not_run(document, &run->backend);
    add_paragraph(document, text_lookup("verification.commands"));
    add_code(document, "sh",
             internf("%soptim verify %s --soc %s\noptim bench %s --soc %s",
                     run_kept_count(run) == 0
                         ? ""
                         : internf("%s diff %s %s\noptim apply %s --run %d\n", say_git(run),
                                   say_argument(run_branch(run, "baseline")),
                                   say_argument(run_branch(run, "result")), op, run->number),
                     op, run->backend.soc, op, run->backend.soc));
    add_paragraph(document, SAY("verification.card", WITH("soc", "%s", run->backend.soc)));
}

void report_summary(struct document *document, const struct rule_base *rules, const struct run *run)
{
    add_opening(document, run);
    add_rounds_table(document, run);
    add_paragraph(document, say_then(say_floor(run_result_evidence(run)), say_largest_loss(run)));
    add_findings_section(document, rules, run);
    add_baseline_section(document, run);
    add_heading(document, 2, text_lookup("heading.history"));
    EACH (const struct round, round, run->rounds) {
        add_heading(document, 3, SAY("heading.round", WITH("round", "%d", round->number)));
        add_round(document, run, round);
    }
    add_paragraph(document, say_stop(run));
    add_final_section(document, run);
    add_heading(document, 2, text_lookup("heading.conclusions"));
    add_conclusions(document, run);
    add_heading(document, 3, text_lookup("heading.next"));
    add_next_experiment(document, run);
}

void report_overview(struct document *document, const struct run *run)
{
    g_autoptr(GArray) paths = run->state == STATE_DONE ? reports_paths(run) : NULL;

    add_opening(document, run);
    add_heading(document, 2, text_lookup("heading.findings"));
    add_findings_table(document, run);
    add_heading(document, 2,
                SAY("heading.final_short", WITH_TEXT("clock", say_clock(&run->backend))));
    add_comparison(document, run, true);
    add_heading(document, 2, text_lookup("heading.history"));
    add_rounds_table(document, run);
    add_round_notes(document, run);
    add_heading(document, 2, text_lookup("heading.conclusions"));
    add_conclusions(document, run);
    add_heading(document, 2, text_lookup("heading.next"));
    add_next_experiment(document, run);
    add_heading(document, 2, text_lookup("heading.files"));
    add_paragraph(document, SAY(run->git_folder ? "files.private_branches" : "files.branches",
                                WITH("branches", "%s", run_branch(run, "*")),
                                WITH("git", "%s", say_git(run))));
    if (paths)
        add_code(document, "", strings_join(paths, "\n"));
}
