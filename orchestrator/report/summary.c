/* The summary of a run, in full for its file and in short for the terminal. */
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

static bool is_gain_certain(const struct run *run)
{
    const struct measurement *final = run_measurement(run);

    if (run->backend.simulated)
        return run_speedup(run) >= SPEED_CERTAIN_FROM;
    return final && series_gain(final->before, final->after).low > 1;
}

static struct text say_headline(const struct run *run)
{
    const char *key = "headline.nothing";

    if (run_kept_count(run) > 0)
        key = is_gain_certain(run) ? "headline.faster" : "headline.probable";
    else if (run->state < STATE_REPORT)
        key = "headline.unfinished";
    else if (run_offered_count(run) > 0 && !run->confirmed_by)
        key = "headline.offered";
    return SAY(key, WITH("op", "%s", run->op), WITH("speedup", "%s", say_ratio(run_speedup(run))),
               WITH_TEXT("clock", say_clock(&run->backend)),
               WITH_TEXT("soc", say_chip(&run->backend)));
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

static void add_ways_on(struct document *document, const struct run *run)
{
    struct blank op = WITH("op", "%s%s", say_argument(run->op),
                           run->is_superseded ? internf(" --run %d", run->number) : "");
    bool kept = run_kept_count(run) > 0;

    if (kept)
        add_paragraph(document,
                      SAY(run->has_edits || run->git_folder ? "opening.apply" : "opening.merge", op,
                          WITH("branch", "%s", say_argument(run_branch(run, "result")))));
    if (run_offered_count(run) > 0)
        add_paragraph(document,
                      SAY("opening.offered", op, WITH("count", "%d", run_offered_count(run))));
    else if (kept && run->backend.simulated)
        add_paragraph(document, SAY("opening.confirm", op));
    add_patch_offers(document, run);
}

static void add_opening(struct document *document, const struct run *run)
{
    const struct precision *precision = run_result_precision(run);
    struct precision_counts counts = precision_count(precision);
    struct text status = {0};

    add_heading(document, 1, say_headline(run));
    if (run->rounds)
        status = SAY(run->confirms ? "opening.confirms" : "opening.rounds",
                     WITH("run", "%d", run->confirms), WITH("kept", "%d", run_kept_count(run)),
                     WITH("count", "%u", run->rounds->len));
    status = say_then(status, say_then(say_interval(run_measurement(run)), say_regime(run)));
    status = say_then(status, say_precision(precision, run->conditions.reference_file));
    if (run->confirmed_by)
        status = say_then(status, SAY("opening.confirmed", WITH("run", "%d", run->confirmed_by),
                                      WITH("op", "%s", say_argument(run->op))));
    else if (run->backend.simulated)
        status = say_then(status, text_lookup("opening.no_card"));
    add_paragraph(document, status);
    add_shrunk_note(document, run->conditions.shrunk_from);
    if (count_errors(precision->faults) > 0 || counts.uncounted_wrong > 0)
        add_paragraph(document, SAY("opening.faults", WITH("op", "%s", say_argument(run->op))));
    add_paragraph(document, say_one_chip(precision, run->conditions.other_vector_cores));
    if (counts.newly_taken > 0)
        add_paragraph(document,
                      SAY("opening.newly_taken", WITH("count", "%d", counts.newly_taken)));
    if (!run->confirmed_by)
        add_ways_on(document, run);
}

static void add_hypothesis(struct document *document, const struct run *run)
{
    struct text measured = say_measured_bottleneck(run->measured.before);

    if (measured.in[0])
        add_bullet(document, SAY("hypothesis.measured", WITH_TEXT("fact", measured)));
    if (run->evidence)
        add_bullet(document,
                   SAY("hypothesis.fact", WITH_TEXT("clock", text_lookup("clock.simulated")),
                       WITH_TEXT("limit", say_bottleneck(run->evidence))));
    add_bullet(document, text_lookup("hypothesis.inference"));
    if (run->backend.simulated)
        add_bullet(document, text_lookup("hypothesis.uncertainty"));
}

/* A review reads the simulator's trace, also in a report whose times are measured. */
static void add_findings_heading(struct document *document, const struct run *run)
{
    add_heading(document, 2, text_lookup("heading.findings"));
    if (!run->backend.simulated)
        add_paragraph(document,
                      text_lookup(run->evidence ? "findings.simulated" : "findings.static"));
}

static void add_findings_section(struct document *document, const struct rule_base *rules,
                                 const struct run *run)
{
    const struct review *review = &run->first_review;

    add_findings_heading(document, run);
    add_heading(document, 3, text_lookup("heading.problems"));
    add_findings(document, review, run);
    add_heading(document, 3, text_lookup("heading.clean"));
    add_rule_states(document, rules, review);
    add_review_notes(document, review, 3);
    add_heading(document, 3, text_lookup("heading.hypothesis"));
    add_hypothesis(document, run);
    add_heading(document, 3, text_lookup("heading.plan"));
    add_paragraph(document, SAY(run->backend.simulated ? "plan.gate" : "plan.measured_gate",
                                WITH("least", "%g", run->conditions.limits.min_gain_percent),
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
    add_paragraph(document, say_caption(&run->backend));
    add_baseline_times(document, run);
}

/* The flags that bring a command to the run's back end. */
static const char *say_backend_flags(const struct backend_facts *backend)
{
    const char *soc = backend->simulated ? backend->soc : NULL;
    const char *const given[][2] = {{"--backend", backend->name},
                                    {"--soc", backend->chip_file ? backend->chip_file : soc},
                                    {"--ssh", backend->card.ssh},
                                    {"--container", backend->card.container},
                                    {"--conda", backend->card.conda}};
    const char *flags = "";

    for (size_t i = 0; i < G_N_ELEMENTS(given); i++)
        if (given[i][1])
            flags = internf("%s %s %s", flags, given[i][0], say_argument(given[i][1]));
    return flags;
}

static void add_verification(struct document *document, const struct run *run)
{
    const char *op = say_argument(run->op), *flags = say_backend_flags(&run->backend);
    g_autoptr(GArray) unchecked = run_checks_not_run(run);

    add_heading(document, 3, text_lookup("heading.verification"));
    add_checks_not_run(document, unchecked);
    add_paragraph(document, text_lookup("verification.commands"));
    add_code(document, "sh",
             internf("%soptim verify %s%s\noptim bench %s%s",
                     run_kept_count(run) == 0
                         ? ""
                         : internf("%s diff %s %s\noptim apply %s --run %d\n", say_git(run),
                                   say_argument(run_branch(run, "baseline")),
                                   say_argument(run_branch(run, "result")), op, run->number),
                     op, flags, op, flags));
}

static void add_final_section(struct document *document, const struct run *run)
{
    g_autoptr(GArray) rows = run_rows(run);

    add_heading(document, 2, text_lookup("heading.final"));
    add_paragraph(document,
                  say_then(say_caption(&run->backend), run->final_commit == run_result_commit(run)
                                                           ? text_lookup("times.together")
                                                           : (struct text){0}));
    add_comparison(document, run, false);
    add_predictions(document, run);
    add_run_picture(document, run);
    add_heading(document, 3, text_lookup("heading.totals"));
    add_bullet(document,
               say_then(SAY("totals.mean", WITH("speedup", "%s", say_ratio(run_speedup(run))),
                            WITH_TEXT("clock", say_clock(&run->backend))),
                        say_interval(run_measurement(run))));
    add_bullet(document, say_versus_reference(rows));
    add_bullet(document,
               say_labelled("label.precision", say_precision(run_result_precision(run),
                                                             run->conditions.reference_file)));
    if (run_kept_count(run) > 0) {
        add_precision_notes(document, run_result_precision(run));
        add_faults(document, run_result_precision(run)->faults);
    }
    add_verification(document, run);
}

void report_summary(struct document *document, const struct rule_base *rules, const struct run *run)
{
    add_opening(document, run);
    add_rounds_table(document, run);
    add_paragraph(document, say_outlook(run));
    add_findings_section(document, rules, run);
    add_baseline_section(document, run);
    add_heading(document, 2, text_lookup("heading.history"));
    EACH (const struct round, round, run->rounds) {
        add_heading(document, 3, SAY("heading.round", WITH("round", "%d", round->number)));
        add_round(document, run, round);
    }
    add_paragraph(document, say_stop(run));
    add_patches(document, run);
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
    add_findings_heading(document, run);
    add_findings_table(document, run);
    add_heading(document, 2,
                SAY("heading.final_short", WITH_TEXT("clock", say_clock(&run->backend))));
    add_comparison(document, run, true);
    if (run->confirms)
        add_predictions(document, run);
    add_heading(document, 2, text_lookup("heading.history"));
    add_rounds_table(document, run);
    add_round_notes(document, run);
    add_withheld_patches(document, run);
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
