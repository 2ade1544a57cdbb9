/* Rule 4.6: a load or a fill that every turn of a loop repeats. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/invariants.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/gain.h"
#include "checkers/stages/buffers/streams.h"

struct reload {
    struct habit habit;
    struct site_stats site;
};

/* struct reload, that with the most bytes first. */
static GArray *reloads_of(const struct check *check, const struct evidence *evidence)
{
    g_autoptr(GArray) habits = habits_of_kind(evidence, HABIT_RELOAD);
    GArray *reloads = NULL;

    EACH (const struct habit, habit, habits) {
        const struct site_stats *site = site_at(evidence, habit->at, SITE_COPY_IN);

        site = site ? site : site_at(evidence, habit->at, SITE_VECTOR);
        if (site && (double)habit->calls >=
                        check_threshold(check, "min_repeated_share") * (double)site->calls)
            APPEND(&reloads, (&(struct reload){*habit, *site}));
    }
    return reloads;
}

static double hoisted_speedup(const struct check *check, const struct evidence *evidence,
                              const void *context)
{
    g_autoptr(GArray) reloads = reloads_of(check, evidence);
    g_autoptr(GArray) lines = NULL;
    g_autoptr(GArray) shares = NULL;

    (void)context;
    EACH (const struct reload, reload, reloads) {
        double needed = 1 - (double)reload->habit.calls / (double)reload->site.calls;

        if (lines_add(&lines, reload->site.at))
            APPEND(&shares, &needed);
    }
    if (!lines || is_element_case(evidence))
        return 1;
    return what_if(
        check, evidence,
        (struct scenario){.kind = SCENARIO_RARER_LINES, .lines = lines, .shares = shares});
}

static void review_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, hoisted_speedup, NULL);
    g_autoptr(GArray) reloads = reloads_of(check, prospect.best);

    EACH (const struct reload, reload, reloads)
        check_report(check, reload->site.at, prospect.speedup,
                     MESSAGE(check, reload->site.kind == SITE_COPY_IN ? "run_load" : "run_fill",
                             WITH("repeats", "%" G_GINT64_FORMAT, reload->habit.calls),
                             WITH("calls", "%" G_GINT64_FORMAT, reload->site.calls),
                             WITH("size", "%s", text_bytes((double)reload->habit.bytes)),
                             WITH("case", "%zu", prospect.best_index)));
}

/* A loop that loads nothing only clears GM, which its stores pay for, and seldom over many tiles.
 * Where only a loop further in reads the buffer, the call is already made once for many turns. */
static bool is_made_for_each_tile(const struct syntax *call, const GArray *copies)
{
    g_auto(LoopTurn) turn = turn_of(syntax_repeating_loop(call));
    g_autoptr(GPtrArray) readers =
        turn_readers(&turn, tensor_buffer(syntax_argument(call, 0)), call);
    bool loads = false, is_shared = readers->len > 0;

    for (guint i = 0; i < readers->len; i++) {
        const struct syntax *own = syntax_repeating_loop(readers->pdata[i]);

        is_shared =
            is_shared && own && own != turn.loop && turn_contains(&turn, own) && loop_copies(own);
    }
    EACH (const struct gm_copy, copy, copies)
        loads = loads || (copy->is_load && turn_contains(&turn, copy->call));
    return loads && !is_shared;
}

/* `load` is NULL for a fill. The finding names the outermost loop that the call could leave. */
static void review_call(struct check *check, const GArray *copies, const struct syntax *call,
                        const struct gm_copy *load)
{
    const struct syntax *loop = syntax_repeating_loop(call);
    bool is_load = load != NULL;

    if (!repeats_idly(loop, call, call, is_load))
        return;

    bool matters = (!load || copy_moves_a_tile(load)) && is_made_for_each_tile(call, copies);

    for (int depth = loop_depth(loop);
         depth > 0 && repeats_idly(syntax_repeating_loop(loop), loop, call, is_load); depth--)
        loop = syntax_repeating_loop(loop);
    report_place(check, call, matters,
                 MESSAGE(check, is_load ? "load" : "fill",
                         WITH("name", "%s", syntax_summary(syntax_argument(call, is_load))),
                         WITH("loop", "%s", place_name(syntax_location(loop)))));
}

static enum verdict review_invariants(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);
    g_autoptr(GPtrArray) fills = kernel_calls(check->subject->source, "Duplicate");

    if (!copies && !fills->len)
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count) {
        review_runs(check);
        return VERDICT_CLEAN;
    }
    EACH (const struct gm_copy, copy, copies)
        if (copy->is_load)
            review_call(check, copies, copy->call, copy);
    for (guint i = 0; i < fills->len; i++)
        if (!is_narrow_vector_call(fills->pdata[i]))
            review_call(check, copies, fills->pdata[i], NULL);
    /* An offset that changes may still come round to the same bytes. */
    return VERDICT_UNKNOWN;
}

const struct check_type invariant_load_check = {
    "invariant_load", review_invariants, "run_load run_fill load fill", "min_repeated_share"};
