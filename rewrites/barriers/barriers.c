/* Takes the barriers one by one. Each is replaced with all earlier replacements in force, so every
 * order that the kernel had between conflicting accesses is kept. */
#include "rewrites/barriers/barriers.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/syncs.h"
#include "checkers/source/conditionals.h"
#include "rewrites/barriers/helper.h"
#include "rewrites/order/order.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

/* More than these are no clearer than the barrier, and hardly narrower. */
enum { MAX_SYNCS = 3, MAX_SCALAR_WAITS = 1 };

struct narrowing {
    const struct syntax *barrier;
    struct syncs syncs;
};

static bool is_on_line(const struct act *act, struct location at)
{
    return act->kind == ACT_ACCESS && act->at->file->path == at.file &&
           syntax_statement(act->at)->line <= at.line && at.line <= act->at->last_line;
}

static bool shows_site(const struct act_graph *graph, const struct site_stats *site)
{
    enum pipe pipe = site->kind == SITE_COPY_IN    ? PIPE_LOAD
                     : site->kind == SITE_COPY_OUT ? PIPE_STORE
                                                   : PIPE_VECTOR;

    if (site->kind != SITE_COPY_LOCAL && site->kind != SITE_VECTOR && !site_is_gm_copy(site))
        return true;
    EACH (const struct act, act, graph->acts)
        if (is_on_line(act, site->at) && act->pipe == pipe)
            return true;
    return false;
}

static bool shows_conflict(const struct act_graph *graph, const struct habit *habit)
{
    EACH (const struct act, later, graph->acts) {
        if (!is_on_line(later, habit->other) || (int)later->pipe != habit->to)
            continue;
        EACH (const struct act, earlier, graph->acts)
            if ((int)earlier->pipe == habit->from && acts_conflict(earlier, later))
                return true;
    }
    return false;
}

/* Does the source account for every instruction of the runs, and every conflict in them? */
static bool agrees_with_runs(const struct act_graph *graph, const struct subject *subject)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        EACH (const struct site_stats, site, subject->evidence[i].sites)
            if (!shows_site(graph, site))
                return false;
        EACH (const struct habit, habit, subject->evidence[i].habits)
            if (habit->kind == HABIT_COVERED && !shows_conflict(graph, habit))
                return false;
    }
    return true;
}

static bool is_hot(const struct subject *subject, const struct syntax *barrier)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        const struct site_stats *site = site_at(evidence, syntax_location(barrier), SITE_SYNC);

        if (site && per_core(evidence, site->calls) > 1)
            return true;
    }
    return !subject->evidence_count;
}

static GPtrArray *find_barriers(const struct subject *subject)
{
    GPtrArray *barriers = kernel_calls(subject->source, "PipeBarrier pipe_barrier");

    for (guint i = barriers->len; i-- > 0;) {
        const struct syntax *call = barriers->pdata[i], *function = function_of(call);

        /* Code for another chip would share the barrier, and may need other orders. */
        if (!is_full_barrier(call) || call->in_macro || call->parent->kind != SYNTAX_STATEMENT ||
            !syntax_repeating_loop(call) || !is_hot(subject, call) || !function ||
            source_branches_between(call->file, function->start, function->end))
            g_ptr_array_remove_index(barriers, i);
    }
    return barriers;
}

/* Ids come from a TPipe, and each slot of a queue between the two pipes may hold one. */
static bool has_free_id(const struct act_graph *graph, struct sync sync)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const struct syntax *function = NULL;
    int64_t held = 0;

    EACH (const struct act, act, graph->acts) {
        enum pipe producer = PIPE_COUNT, consumer = PIPE_COUNT;
        int64_t slots = 2;

        if (act->kind != ACT_RESERVE || !g_hash_table_add(seen, (void *)act->at))
            continue;
        held = function_of(act->at) == function ? held : 0;
        function = function_of(act->at);
        if (!act->memory || !queue_pipes(act->memory, &producer, &consumer) ||
            (1 << producer | 1 << consumer) != (1 << sync.from | 1 << sync.to))
            continue;
        flow_upper_bound(ub_buffer_of(act->at).slots, &slots);
        if ((held += slots) >= EVENT_IDS)
            return false;
    }
    return function;
}

static bool can_be_written(const struct narrowing *narrowing, const struct act_graph *graph,
                           const struct order *order)
{
    const struct syncs *syncs = &narrowing->syncs;
    const struct syntax *block = narrowing->barrier->parent->parent;
    int drained = 0;

    for (size_t i = 0; i < syncs->count; i++) {
        struct sync sync = syncs->list[i];

        if (sync.from != sync.to &&
            (!has_free_id(graph, sync) || order_has_flag_set(order, narrowing->barrier, sync)))
            return false;
        drained += sync.to == PIPE_SCALAR;
    }
    if (!syncs->count)
        return block->kind == SYNTAX_BLOCK && block->children.count > 1;
    return syncs->count <= MAX_SYNCS && drained <= MAX_SCALAR_WAITS;
}

static const char *sync_name(struct sync sync)
{
    return sync.from == sync.to ? internf("PIPE_%s", pipe_letters(sync.from))
                                : internf("%s_%s", pipe_letters(sync.from), pipe_letters(sync.to));
}

static GHashTable *helpers_of(struct patch *patch, const GArray *narrowings)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();

    EACH (const struct narrowing, narrowing, narrowings)
        for (size_t i = 0; i < narrowing->syncs.count; i++)
            if (narrowing->syncs.list[i].from != narrowing->syncs.list[i].to)
                g_ptr_array_add(users, (void *)narrowing->barrier);
    return flag_helpers(patch_edits(patch), users);
}

static const char *sync_text(GHashTable *helpers, const struct syntax *barrier, struct sync sync)
{
    if (sync.from != sync.to)
        return internf("%s<%sHardEvent::%s>()", (const char *)g_hash_table_lookup(helpers, barrier),
                       style_library(barrier->file), sync_name(sync));
    if (barrier->arguments.count)
        return internf("pipe_barrier(%s)", sync_name(sync));
    return internf("%sPipeBarrier<%s>()", barrier->qualifier ? "AscendC::" : "", sync_name(sync));
}

struct text narrowings_write(struct patch *patch, const GArray *narrowings)
{
    g_autoptr(GHashTable) helpers = helpers_of(patch, narrowings);
    g_autoptr(GArray) names = NULL;

    EACH (const struct narrowing, narrowing, narrowings) {
        const struct syntax *barrier = narrowing->barrier;

        if (!narrowing->syncs.count)
            patch_delete(patch, barrier->parent);
        for (size_t i = 0; i < narrowing->syncs.count; i++) {
            const char *text = sync_text(helpers, barrier, narrowing->syncs.list[i]);

            if (i == 0)
                edit_replace(patch_edits(patch), barrier, "%s", text);
            else
                edit_insert_after(patch_edits(patch), barrier->parent, "%s;", text);
            strings_add_once(&names, sync_name(narrowing->syncs.list[i]));
        }
    }

    struct blank count = WITH("count", "%u", narrowings->len);

    return names ? SAY("rewrite.barriers.change", count,
                       WITH("orders", "%s", strings_join(names, ", ")))
                 : SAY("rewrite.barriers.change_none", count);
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GArray *narrowings = idea->data;
    g_autoptr(Patch) patch = patch_new(AT(narrowings, struct narrowing, 0)->barrier->file->model);

    (void)values;
    *plan = (struct plan){
        .title = text_lookup("rewrite.barriers.title"),
        .hypothesis = text_lookup("rewrite.barriers.read"),
        .change = narrowings_write(patch, narrowings),
        .risk = text_lookup("rewrite.barriers.risk"),
    };
    return patch_finish(patch, changes);
}

static bool is_any_case(const struct evidence *evidence, const struct subject *subject)
{
    (void)evidence;
    (void)subject;
    return true;
}

bool has_hot_barrier(const struct subject *subject)
{
    g_autoptr(GPtrArray) barriers = find_barriers(subject);

    return barriers->len && (!subject->evidence_count || hopeful_case(subject, is_any_case));
}

GArray *narrowings_find(const struct subject *subject, const struct act_graph *graph)
{
    if (!graph || graph->is_partial || !agrees_with_runs(graph, subject))
        return NULL;

    g_autoptr(GPtrArray) barriers = find_barriers(subject);
    g_autoptr(Order) order = order_new(graph);
    GArray *narrowings = NULL;

    for (guint i = 0; i < barriers->len; i++) {
        struct narrowing narrowing = {.barrier = barriers->pdata[i]};

        if (!graph_covers(graph, narrowing.barrier))
            continue;
        narrowing.syncs = order_needs(order, narrowing.barrier);
        if (!can_be_written(&narrowing, graph, order))
            continue;
        order_replace(order, narrowing.barrier, &narrowing.syncs);
        APPEND(&narrowings, &narrowing);
    }
    return narrowings;
}

void barriers_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(ActGraph) graph = has_hot_barrier(subject) ? graph_of(subject->source) : NULL;
    GArray *narrowings = narrowings_find(subject, graph);

    (void)review;
    if (narrowings)
        idea_offer(ideas, &(struct idea){.id = "narrow-barriers",
                                         .rule = "5.4",
                                         .render = render,
                                         .data = narrowings,
                                         .free_data = (GDestroyNotify)g_array_unref});
}
