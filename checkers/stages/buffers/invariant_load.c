/* Rule 4.6: a load or a fill that every turn of a loop repeats. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/turns.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/workload.h"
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

/* The whole tensor expression that a name starts: "x[8].ReinterpretCast<T>()" for "x". */
static const struct syntax *whole_view(const struct syntax *node)
{
    for (;;) {
        const struct syntax *parent = node->parent;

        if (parent->kind == SYNTAX_INDEX && parent->left == node)
            node = parent;
        else if (parent->kind == SYNTAX_MEMBER &&
                 is_api_call(parent->parent, "Get GetWithOffset ReinterpretCast AllocTensor DeQue"))
            node = parent->parent;
        else
            return node;
    }
}

static bool only_reads(const struct syntax *view, const struct symbol *buffer)
{
    const struct syntax *user = view->parent;
    const struct symbol *parameter = symbol_for_argument(view);
    struct vector_call vector;

    if (user->kind == SYNTAX_MEMBER)
        return is_api_call(user->parent, "GetValue GetSize EnQue FreeTensor");
    if (target_of(view) || is_assigned_to(view) || is_api_call(user, "EnQue FreeTensor"))
        return true;
    /* A parameter's uses are looked at in their turn, if they can be told to be the buffer's. */
    if (parameter)
        return parameter->uses.count && tensor_buffer(parameter->uses.items[0]) == buffer;
    if (view == syntax_argument(user, 0))
        return false;
    /* Reductions and the library's routines may use their other tensors as scratch. */
    return is_api_call(user, "DataCopy DataCopyPad Copy Brcb Gather Select Compare") ||
           (vector_call_of(user, &vector) && !name_has(user->name, "Reduce") &&
            (view == syntax_argument(user, 1) ||
             is_api_call(user, "Add Sub Mul Div Max Min MulAddDst")));
}

/* The views by which a turn uses the buffer, other than in `writer`; NULL if one may write it. */
static GPtrArray *readers_of(const struct loop_turn *turn, const struct symbol *buffer,
                             const struct syntax *writer)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();

    for (guint i = 0; i < turn->roots->len; i++) {
        if (has_other_branch(turn->roots->pdata[i]))
            return NULL;
        EACH_NODE (node, turn->roots->pdata[i]) {
            if (node->kind != SYNTAX_NAME || !node->symbol || tensor_buffer(node) != buffer)
                continue;

            const struct syntax *view = whole_view(node);

            if (view->parent == writer)
                continue;
            if (!only_reads(view, buffer))
                return NULL;
            if (view->parent->kind == SYNTAX_CALL && !view->parent->symbol &&
                !is_api_call(view->parent, "EnQue FreeTensor"))
                g_ptr_array_add(readers, (void *)view);
        }
    }
    return g_steal_pointer(&readers);
}

/* A constant that the call's scalar form could take needs no tensor at all, which is rule 3.7. */
static bool needs_tensor(const GPtrArray *readers)
{
    for (guint i = 0; i < readers->len; i++) {
        const struct syntax *view = readers->pdata[i];

        if (!is_api_call(view->parent, "Add Mul Max Min") &&
            !(is_api_call(view->parent, "Sub Div") && view == syntax_argument(view->parent, 2)))
            return true;
    }
    return false;
}

static bool may_change_gm(const struct loop_turn *turn, const struct syntax *global)
{
    const struct symbol *tensor = syntax_base_symbol(global);

    for (guint i = 0; tensor && i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];

        if (syntax_base_symbol(call->receiver ? call->receiver : syntax_argument(call, 0)) ==
            tensor)
            return true;
    }
    return !tensor || turn_call(turn, CORE_WAITS " IterateAll GetTensorC DataCacheCleanAndInvalid");
}

/* Does a loop repeat a load or a fill to no purpose? `inner` is the call, or the next loop further
 * in, which does. */
static bool repeats_idly(const struct syntax *loop, const struct syntax *inner,
                         const struct syntax *call, bool is_load)
{
    const struct symbol *buffer = tensor_buffer(syntax_argument(call, 0));

    if (!loop || !buffer || (!is_load && buffer->type.kind == TYPE_QUEUE) ||
        buffer->kind == SYMBOL_PARAMETER || !loop_may_repeat(loop))
        return false;

    g_auto(LoopTurn) turn = turn_of(loop);

    /* A fill's count may differ, as in a tail: one fill of the whole tile serves all. */
    size_t fixed = !is_load && call->arguments.count == 3 ? 2 : call->arguments.count;

    for (size_t i = 0; i < fixed; i++)
        if (turn_changes(&turn, call->arguments.items[i]))
            return false;
    if (!turn_always_runs(&turn, inner) || turn_has_hidden_call(&turn) || has_element_loop(loop) ||
        (is_load && may_change_gm(&turn, syntax_argument(call, 1))))
        return false;

    g_autoptr(GPtrArray) readers = readers_of(&turn, buffer, call);

    return readers && (is_load || needs_tensor(readers));
}

/* A loop that loads nothing only clears GM, which its stores pay for, and seldom over many tiles.
 * Where only a loop further in reads the buffer, the call is already made once for many turns. */
static bool is_made_for_each_tile(const struct syntax *call, const GArray *copies)
{
    g_auto(LoopTurn) turn = turn_of(syntax_repeating_loop(call));
    g_autoptr(GPtrArray) readers = readers_of(&turn, tensor_buffer(syntax_argument(call, 0)), call);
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
