/* A TQue orders a copy with the vector unit, so such a kernel needs barriers of its own. They are
 * narrowed by a graph in which the queue is bound already. */
#include "rewrites/barriers/rebind.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/syncs.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"
#include "checkers/source/flow.h"
#include "rewrites/barriers/barriers.h"
#include "rewrites/support/offer.h"

#include <string.h>

struct rebinding {
    const struct symbol *queue;
    GArray *narrowings;
};

static void rebinding_free(void *data)
{
    g_array_unref(((struct rebinding *)data)->narrowings);
    g_free(data);
}

static bool never(const struct act *act, const struct act *start)
{
    (void)act;
    (void)start;
    return false;
}

/* Declared on its own, and named only for its methods and by InitBuffer. */
static bool is_plain_queue(const struct symbol *queue)
{
    const struct syntax *declaration = queue->declaration->parent, *type = declaration->left;

    if (!syntax_is(type, SYNTAX_TYPE, "TQue") || type->template_arguments.count != 2 ||
        declaration->in_macro || declaration->arguments.count != 1 || queue->type.is_array ||
        !name_is_in(type->template_arguments.items[0]->name, "VECIN VECOUT") ||
        constant_of(type->template_arguments.items[1]) == 0 || source_skips_use(queue))
        return false;
    for (size_t i = 0; i < queue->uses.count; i++) {
        const struct syntax *user = queue->uses.items[i]->parent;

        if (user->kind != SYNTAX_MEMBER && !is_api_call(user, "InitBuffer"))
            return false;
    }
    return true;
}

/* Could it count on the queue's waits for the vector unit, or take the ids of its new flags? */
static bool minds_binding(const struct act *act, const struct symbol *queue)
{
    switch (act->kind) {
    case ACT_ACCESS:
        return act->pipe == PIPE_VECTOR || (!act->memory && act->space & SPACE_UB) ||
               (act->memory == queue && act->pipe != (act->is_write ? PIPE_LOAD : PIPE_STORE));
    case ACT_SET:
    case ACT_WAIT:
        return act->pipe == PIPE_VECTOR || act->to == PIPE_VECTOR ||
               /* FetchEventID reserves nothing, so the bound queue may be given the same id. */
               (act->pipe != PIPE_SCALAR && act->to != PIPE_SCALAR) ||
               !flow_from_call(syntax_argument(act->at, act->at->arguments.count - 1),
                               "FetchEventID");
    case ACT_ALLOC:
    case ACT_ENQUE:
        return act->memory != queue;
    default:
        return false;
    }
}

static bool only_passes_through(const struct subject *subject, const struct act_graph *graph,
                                const struct symbol *queue)
{
    bool is_loaded = false, is_stored = false, is_handed_over = false, has_barrier = false;

    EACH (const struct act, start, graph->acts) {
        g_autoptr(GPtrArray) acts = start->kind == ACT_RESERVE && start->memory == queue
                                        ? graph_reach(graph, start, never)
                                        : NULL;
        int64_t slots = 0;

        /* Some ids must be left for the flags that take the barriers' place. */
        if (acts && !(graph_covers(graph, start->at) &&
                      flow_upper_bound(ub_buffer_of(start->at).slots, &slots) && slots < EVENT_IDS))
            return false;
        for (guint i = 0; acts && i < acts->len; i++) {
            const struct act *act = acts->pdata[i];
            bool is_own = act->repeats && act->memory == queue;

            if (minds_binding(act, queue))
                return false;
            if (is_own && act->kind == ACT_ACCESS && call_has_run(subject, act->at))
                *(act->is_write ? &is_loaded : &is_stored) = true;
            is_handed_over |= is_own && act->kind == ACT_ENQUE;
            has_barrier |= act->repeats && is_full_barrier(act->at);
        }
    }
    return is_loaded && is_stored && is_handed_over && has_barrier;
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    static const struct text space = {{" ", ""}};
    const struct rebinding *rebinding = idea->data;
    const struct symbol *queue = rebinding->queue;
    const struct syntax *type = queue->declaration->parent->left;
    const struct syntax *position = type->template_arguments.items[0];
    const char *scope =
        internf("%.*s", (int)(strlen(syntax_text(position)) - strlen(position->name)),
                syntax_text(position));
    g_autoptr(Patch) patch = patch_new(type->file->model);
    struct blank name = WITH("name", "%s", queue->name);

    (void)values;
    edit_replace(patch_edits(patch), type, "%sTQueBind<%sVECIN, %sVECOUT, %s>",
                 type->qualifier ? "AscendC::" : "", scope, scope,
                 syntax_text(type->template_arguments.items[1]));
    *plan = (struct plan){text_lookup("rewrite.rebind.title"), SAY("rewrite.rebind.read", name),
                          text_join(SAY("rewrite.rebind.change", name), space,
                                    narrowings_write(patch, rebinding->narrowings)),
                          text_lookup("rewrite.barriers.risk")};
    return patch_finish(patch, changes);
}

static GArray *narrowings_once_bound(const struct subject *subject, const struct symbol *queue)
{
    g_autoptr(ActGraph) graph = graph_of(subject->source);

    EACH (struct act, act, graph ? graph->acts : NULL) {
        bool is_forward = act->kind == ACT_ENQUE || act->kind == ACT_DEQUE;

        if (act->memory == queue &&
            (is_forward || act->kind == ACT_ALLOC || act->kind == ACT_FREE)) {
            act->pipe = is_forward ? PIPE_LOAD : PIPE_STORE;
            act->to = is_forward ? PIPE_STORE : PIPE_LOAD;
        }
    }
    return narrowings_find(subject, graph);
}

void rebind_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GArray) buffers = has_hot_barrier(subject) ? ub_buffers(subject->source) : NULL;
    g_autoptr(ActGraph) graph = buffers ? graph_of(subject->source) : NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    (void)review;
    EACH (const struct ub_buffer, buffer, graph && !graph->is_partial ? buffers : NULL) {
        struct rebinding rebinding = {.queue = buffer->symbol};

        if (rebinding.queue && g_hash_table_add(seen, (void *)rebinding.queue) &&
            is_plain_queue(rebinding.queue) && only_passes_through(subject, graph, rebinding.queue))
            rebinding.narrowings = narrowings_once_bound(subject, rebinding.queue);
        if (rebinding.narrowings)
            idea_offer(ideas, &(struct idea){internf("two-way-queue:%s", rebinding.queue->name),
                                             "3.2", .render = render,
                                             .data = g_memdup2(&rebinding, sizeof rebinding),
                                             .free_data = rebinding_free});
    }
}
