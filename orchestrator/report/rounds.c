/* The rounds of a run: in reports, in progress lines and in commit messages. */
#include "base/display.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

#include <math.h>

enum { COMMIT_COLUMNS = 72 };

static struct text say_precision_word(const struct round *round)
{
    if (!round->precision.ran)
        return text_lookup("word.not_run");
    bool failed = precision_count(&round->precision).failed || round->reason == REASON_PRECISION ||
                  round->reason == REASON_FAULT;

    return text_lookup(failed ? "word.fail" : "word.pass");
}

void add_rounds_table(struct document *document, const struct run *run)
{
    if (!run->rounds)
        return;
    add_table(document);
    add_number_column(document, "column.round");
    add_text_column(document, "column.change");
    add_text_column(document, "column.rule");
    add_text_column(document, "column.precision");
    add_number_column(document, "column.predicted");
    add_number_column(document, run->backend.simulated ? "column.result" : "column.measured");
    add_text_column(document, "column.decision");
    EACH (const struct round, round, run->rounds) {
        add_cellf(document, "%d", round->number);
        add_cell(document, round->proposal.plan.title);
        add_cellf(document, "%s", round->proposal.rule ? round->proposal.rule : "-");
        add_cell(document, say_precision_word(round));
        add_cellf(document, "%s", say_ratio(round->proposal.expected_speedup));
        add_cellf(document, "%s", say_ratio(round->speedup));
        add_cell(document, say_decision(run, round));
    }
}

static struct text say_verdict(const struct run *run, const struct round *round)
{
    return text_join(say_decision(run, round), text_lookup("join.stop"),
                     say_at(round->at, round->detail));
}

struct text report_round_line(const struct run *run, const struct round *round)
{
    return SAY("rounds.line", WITH("round", "%d", round->number),
               WITH_TEXT("title", round->proposal.plan.title),
               WITH_TEXT("decision", say_decision(run, round)),
               WITH_TEXT("result", isnan(round->speedup)
                                       ? text_plain("")
                                       : SAY("rounds.line_result",
                                             WITH("speedup", "%s", say_ratio(round->speedup)),
                                             WITH_TEXT("clock", say_clock(&run->backend)))));
}

static struct text say_expected(const struct proposal *proposal)
{
    if (isnan(proposal->expected_speedup))
        return text_lookup("word.unknown");
    return SAY(proposal->screened ? "rounds.expected" : "rounds.simulated",
               WITH("speedup", "%s", say_ratio(proposal->expected_speedup)),
               WITH("count", "%d", proposal->screened));
}

/* A round's plan, and then what came of it, as a list of struct text. */
static GArray *list_facts(const struct run *run, const struct round *round)
{
    const struct plan *plan = &round->proposal.plan;
    const struct round *before = run_kept_before(run, round->number);
    const struct text facts[] = {
        say_labelled("label.hypothesis", plan->hypothesis),
        say_labelled("label.files",
                     text_plain(round->files ? strings_join(round->files, ", ") : "-")),
        say_labelled("label.change", plan->change),
        say_labelled("label.expected", say_expected(&round->proposal)),
        say_labelled("label.risk", plan->risk),
        say_labelled(
            "label.way_back",
            SAY("rounds.way_back",
                WITH("branch", "%s", before ? before->branch : run_branch(run, "baseline")))),
        say_labelled("label.precision",
                     round->precision.ran
                         ? say_precision(&round->precision, run->conditions.reference_file)
                         : text_lookup("word.not_tested")),
        say_labelled(
            "label.performance",
            isnan(round->speedup)
                ? text_lookup("word.not_tested")
                : say_then(SAY("rounds.speed", WITH("speedup", "%s", say_ratio(round->speedup)),
                               WITH_TEXT("clock", say_clock(&run->backend)),
                               WITH_TEXT("soc", say_chip(&run->backend))),
                           say_regime(run))),
        say_labelled("label.decision", round->decision == DECISION_OPEN ? say_decision(run, round)
                                                                        : say_verdict(run, round)),
    };

    return g_array_append_vals(g_array_new(FALSE, TRUE, sizeof facts[0]), facts,
                               G_N_ELEMENTS(facts));
}

char *report_commit_message(const struct run *run, const struct round *round)
{
    g_autoptr(GArray) facts = list_facts(run, round);
    g_autofree char *title = display_clean(round->proposal.plan.title.in[LANGUAGE_EN]);
    GString *message = g_string_new("");

    g_string_printf(message, "%s: %s\n", run->op, title);
    EACH (const struct text, fact, facts) {
        g_autofree char *clean = display_clean(fact->in[LANGUAGE_EN]);
        g_auto(GStrv) lines = display_wrap(clean, COMMIT_COLUMNS - 2);
        g_autofree char *wrapped = g_strjoinv("\n  ", lines);

        g_string_append_printf(message, "\n%s", wrapped);
    }
    g_string_append_c(message, '\n');
    return g_string_free(message, FALSE);
}

static void add_round_times(struct document *document, const struct run *run,
                            const struct round *round)
{
    g_autoptr(GArray) rows = round_rows(run, round);

    if (!rows)
        return;
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.status");
    add_number_column(document, "column.before");
    add_number_column(document, "column.after");
    add_number_column(document, "column.speedup");
    EACH (const struct time_row, row, rows) {
        add_cellf(document, "%s", row->name);
        add_cell(document, say_named("word", case_status_names[row->status]));
        add_cellf(document, "%s", say_time(row->before_us));
        add_cellf(document, "%s", say_time(row->after_us));
        add_cellf(document, "%s", say_ratio(row_speedup(row)));
    }
}

void add_round(struct document *document, const struct run *run, const struct round *round)
{
    g_autoptr(GArray) facts = list_facts(run, round);
    const char *rule = round->proposal.rule;

    add_bullet(document,
               say_labelled("label.goal", text_join(text_plain(rule ? internf("[%s]", rule) : ""),
                                                    text_plain(" "), round->proposal.plan.title)));
    EACH (const struct text, fact, facts)
        add_bullet(document, *fact);
    add_bullet(document,
               say_labelled("label.branch",
                            SAY("rounds.branch", WITH("branch", "%s", round->branch),
                                WITH("attempt", "%u", LENGTH(round->failed_variants) + 1))));
    for (guint i = 0; i < LENGTH(round->failed_attempts); i++) {
        const struct attempt *attempt = AT(round->failed_attempts, struct attempt, i);

        add_bullet(document, SAY("search.attempt", WITH("attempt", "%u", i + 1),
                                 WITH_TEXT("title", attempt->title),
                                 WITH_TEXT("why", say_at(attempt->at, attempt->detail))));
    }
    if (round->proposal.replays)
        add_bullet(document, say_labelled("label.origin",
                                          SAY("rounds.replays", WITH("run", "%d", run->confirms),
                                              WITH("round", "%d", round->proposal.replays))));
    add_round_times(document, run, round);
    if (round->patch && *round->patch)
        add_code(document, "diff", round->patch);
}

static struct text say_search(const struct run *run)
{
    const struct proposal *search = &run->last_search;
    struct blank count = WITH("count", "%d", search->screened);

    if (search->screened == 0)
        return text_lookup(LENGTH(run->only) || LENGTH(run->skip) ? "stop.no_idea_allowed"
                                                                  : "stop.no_idea");
    if (isnan(search->best_speedup))
        return SAY("stop.none_sound", count);
    return SAY(search->best_speedup >= 1 + run->conditions.limits.min_gain_percent / 100
                   ? "stop.uneven"
                   : "stop.no_gain",
               count, WITH_TEXT("title", search->best_title),
               WITH("speedup", "%s", say_ratio(search->best_speedup)),
               WITH("least", "%g", run->conditions.limits.min_gain_percent));
}

/* What the last search could not try, and why its last failure failed. */
static struct text say_search_notes(const struct run *run)
{
    const struct proposal *search = &run->last_search;
    struct text notes = {0};

    if (search->left_out > 0)
        notes = SAY("search.left_out", WITH("count", "%d", search->left_out));
    if (run->barred_ideas)
        notes = say_then(notes, SAY("search.barred",
                                    WITH("ideas", "%s", strings_join(run->barred_ideas, ", "))));
    if (search->failure.in[0])
        notes = say_then(notes, SAY("search.failure", WITH_TEXT("title", search->failed_title),
                                    WITH_TEXT("why", search->failure)));
    return notes;
}

struct text say_stop(const struct run *run)
{
    if (run->state < STATE_REPORT)
        return SAY(run->confirms ? "stop.confirm_interrupted"
                   : run->is_try ? "stop.try_interrupted"
                                 : "stop.interrupted",
                   WITH("op", "%s", say_argument(run->op)));
    if (run->confirms)
        return SAY("stop.confirmed", WITH("run", "%d", run->confirms));
    if (run->exhausted)
        return say_then(say_search(run), say_search_notes(run));
    if (run->is_try)
        return SAY("stop.try", WITH("op", "%s", say_argument(run->op)));
    if (run->until_gain && run_kept_count(run) > 0)
        return text_lookup("stop.gain");
    return SAY("stop.rounds", WITH("count", "%d", run->round_limit));
}

void add_round_notes(struct document *document, const struct run *run)
{
    EACH (const struct round, round, run->rounds)
        if (round->decision == DECISION_REVERTED)
            add_paragraph(document, SAY("rounds.note", WITH("round", "%d", round->number),
                                        WITH_TEXT("verdict", say_verdict(run, round))));
    add_paragraph(document, say_stop(run));
}
