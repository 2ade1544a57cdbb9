/* The loads get a counter of their own, and go on for as long as their queues have a free slot. So
 * the code is also right where the kernel decides on one slot. */
#include "rewrites/buffering/ahead.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/values.h"
#include "rewrites/buffering/overtake.h"
#include "rewrites/buffering/pipe_times.h"
#include "rewrites/order/callees.h"
#include "rewrites/strided/moved.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

/* What these do depends on how far the loads have got, and the graph does not show it. */
static const char unseen_calls[] =
    "CrossCoreWaitFlag FreeAllEvent GetTensorCountInQue HasIdleBuffer HasTensorInQue IBWait "
    "SetPadValue VacantInQue WaitEvent WaitPreBlock wait_flag_dev";

static void loaders_free(void *loaders)
{
    EACH (struct loader, loader, (GArray *)loaders)
        loader_clear(loader);
    g_array_unref(loaders);
}

static const struct symbol *queue_at(const struct loader *loader, guint index)
{
    return ((const struct syntax *)loader->takings->pdata[index])->receiver->symbol;
}

/* How many tensors may stand in the queue, where its declaration says so; else NULL. */
static const struct syntax *depth_of(const struct symbol *queue)
{
    const struct syntax *type = queue->declaration->parent->left;

    return syntax_is(type, SYNTAX_TYPE, "TQue") && type->template_arguments.count == 2
               ? type->template_arguments.items[1]
               : NULL;
}

/* A depth of 1 is raised to 2. */
static bool can_hold_its_slots(const struct loader *loader, const struct act_graph *graph)
{
    for (guint i = 0; i < loader->takings->len; i++) {
        const struct syntax *depth = depth_of(queue_at(loader, i));

        if (!depth || !(constant_of(depth) >= 1) ||
            MAX(constant_of(depth), 2) < (double)most_slots(graph, queue_at(loader, i)))
            return false;
    }
    return true;
}

static const char *for_turn(struct patch *patch, const struct loader *loader,
                            const struct syntax *root, const char *counter)
{
    g_autoptr(GArray) swaps = NULL;

    EACH_NODE (node, root)
        if (node->symbol == loader->counted.counter)
            APPEND(&swaps, (&(struct swap){node, counter}));
    return moved_text(patch, root, swaps);
}

static void write_loader(struct patch *patch, const struct loader *loader, const char *next)
{
    const struct syntax *loop = loader->loop, *counter = loader->counted.counter->declaration;
    const char *test = for_turn(patch, loader, loop->condition, next), *body = "";

    for (guint i = 0; i < loader->takings->len; i++) {
        const struct symbol *queue = queue_at(loader, i);

        test = internf("%s && %s%s.HasIdleBuffer()", test,
                       queue->owner == function_of(loop)->symbol->owner ? style_member_access(queue)
                                                                        : "this->",
                       queue->name);
        if (constant_of(depth_of(queue)) == 1 && !patch_removes(patch, depth_of(queue)))
            patch_replace(patch, depth_of(queue), "2");
    }
    for (guint i = 0; i < loader->statements->len; i++) {
        const struct syntax *statement = loader->statements->pdata[i];
        bool is_moved = g_ptr_array_find(loader->moved, statement, NULL);

        body = internf("%s%s", body,
                       moved_inwards(internf("%s%s", is_moved ? edit_own_comment(statement) : "",
                                             for_turn(patch, loader, statement, next)),
                                     file_indent_at(loop->file, statement->start)));
        if (is_moved)
            patch_delete(patch, statement);
    }
    edit_range(patch_edits(patch), loop->file, loop->init->end - 1, loop->init->end - 1,
               ", %s = %s", next, counter->name);
    patch_insert_before(
        patch, loop->body->children.items[0],
        internf("%s\nfor (; %s; %s) {\n%s}",
                style_comment(loop->file, "Load ahead, while this turn waits for its results."),
                test, for_turn(patch, loader, loop->step, next), body));
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GArray *loaders = idea->data;
    const struct syntax *first = AT(loaders, struct loader, 0)->loop;
    g_autoptr(Patch) patch = patch_new(first->file->model);
    g_autoptr(GArray) names = NULL;
    const char *next = edit_fresh_name(patch_edits(patch), style_local(first, "next load"));

    (void)values;
    EACH (const struct loader, loader, loaders) {
        write_loader(patch, loader, next);
        for (guint i = 0; i < loader->takings->len; i++)
            strings_add_once(&names, queue_at(loader, i)->name);
    }

    struct blank queues = WITH("queues", "%s", strings_join(names, ", "));

    *plan = (struct plan){text_lookup("rewrite.ahead.title"), SAY("rewrite.ahead.read", queues),
                          SAY("rewrite.ahead.change", queues), text_lookup("rewrite.ahead.risk")};
    return patch_finish(patch, changes);
}

static bool leaves_pipes_idle(const struct evidence *evidence, const struct subject *subject)
{
    return !(evidence->core_us < 1.1 * busiest_pipe_us(subject->chip, evidence));
}

/* Did some case load through it more than once on a core? */
static bool has_turned(const struct subject *subject, const struct act_graph *graph,
                       const struct loader *loader)
{
    EACH (const struct span, span, graph->spans) {
        if (!g_ptr_array_find(loader->moved, span->node, NULL))
            continue;
        for (int i = span->first; i < span->end; i++) {
            const struct act *act = graph_act(graph, i);

            for (size_t j = 0; act->kind == ACT_ACCESS && j < subject->evidence_count; j++) {
                const struct site_stats *site = site_of_call(&subject->evidence[j], act->at);

                if (site && per_core(&subject->evidence[j], site->calls) > 1)
                    return true;
            }
        }
    }
    return !subject->evidence_count;
}

/* Loops in one another would both name the new counter. */
static bool is_inside_another(const GArray *loaders, const struct syntax *loop)
{
    EACH (const struct loader, loader, loaders)
        if (syntax_contains(loader->loop, loop))
            return true;
    return false;
}

static GArray *loaders_of(const struct subject *subject, const struct act_graph *graph)
{
    struct syntax_list loops = source_nodes(subject->source, SYNTAX_FOR);
    g_autoptr(GHashTable) namesakes = namesakes_of(subject->source);
    GArray *loaders = NULL;

    for (size_t i = 0; i < loops.count; i++) {
        const struct syntax *loop = loops.items[i];
        g_autoptr(GPtrArray) loads =
            turn_holds_back(graph, loop) ? loading_statements(graph, loop) : NULL;
        struct loader loader;

        if (!loads || !loads->len || is_inside_another(loaders, loop) || !graph_covers(graph, loop))
            continue;
        if (loader_find(&loader, loop, loads, namesakes) && has_turned(subject, graph, &loader) &&
            can_hold_its_slots(&loader, graph) && loader_may_overtake(&loader, graph))
            APPEND(&loaders, &loader);
        else
            loader_clear(&loader);
    }
    return loaders;
}

static bool may_have_two_slots(const struct source_model *source)
{
    g_autoptr(GArray) buffers = ub_buffers(source);

    EACH (const struct ub_buffer, buffer, buffers)
        if (buffer->slots && constant_of(buffer->slots) != 1)
            return true;
    return false;
}

void ahead_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    if ((subject->evidence_count && !hopeful_case(subject, leaves_pipes_idle)) ||
        !may_have_two_slots(subject->source) || kernel_has_call(subject->source, unseen_calls))
        return;

    g_autoptr(ActGraph) graph = graph_of(subject->source);
    GArray *loaders = graph && !graph->is_partial ? loaders_of(subject, graph) : NULL;

    if (loaders)
        idea_offer(ideas, &(struct idea){"load-ahead", "3.8", .render = render, .data = loaders,
                                         .free_data = loaders_free});
}
