/* The input queue becomes the TQueBind, and the code between the load and the store goes. */
#include "rewrites/barriers/bind.h"

#include "checkers/facts/moves.h"
#include "checkers/facts/syncs.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/graph.h"
#include "rewrites/peephole/calls.h"
#include "rewrites/support/algebra.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

#include <string.h>

enum queue_call { CALL_INIT, CALL_ALLOC, CALL_ENQUE, CALL_DEQUE, CALL_FREE, CALL_COUNT };

struct bound_move {
    struct pure_move move;
    const struct syntax *in[CALL_COUNT], *out[CALL_COUNT];
};

/* A plain TQue between those pipes, that is named once for each step of a tile and nowhere else. */
static bool find_calls(const struct syntax *calls[CALL_COUNT], const struct symbol *queue,
                       enum pipe producer)
{
    static const char *const names[] = {"InitBuffer", "AllocTensor", "EnQue", "DeQue",
                                        "FreeTensor"};
    const struct syntax *declaration = queue->declaration->parent;
    enum pipe first = PIPE_COUNT, second = PIPE_COUNT;

    if (queue->uses.count != CALL_COUNT || queue->type.is_array || declaration->in_macro ||
        !syntax_is(declaration->left, SYNTAX_TYPE, "TQue") || declaration->arguments.count != 1 ||
        declaration->left->template_arguments.count != 2 || !queue_pipes(queue, &first, &second) ||
        first != producer || source_skips_word(declaration->file->model, queue->name))
        return false;
    for (enum queue_call step = 0; step < CALL_COUNT; step++) {
        for (size_t i = 0; i < queue->uses.count; i++) {
            const struct syntax *call = syntax_enclosing(queue->uses.items[i], SYNTAX_CALL);

            if (is_api_call(call, names[step]) && !call->in_macro &&
                syntax_statement(call)->parent->kind == SYNTAX_BLOCK)
                calls[step] = call;
        }
        if (!calls[step])
            return false;
    }
    return true;
}

static const struct syntax *block_of(const struct syntax *call)
{
    return syntax_statement(call)->parent;
}

static bool have_equal_slots(const struct bound_move *binding)
{
    struct ub_buffer in = ub_buffer_of(binding->in[CALL_INIT]);
    struct ub_buffer out = ub_buffer_of(binding->out[CALL_INIT]);
    g_autofree struct algebra *sizes = g_new0(struct algebra, 1);

    sizes->for_sizes = true;
    return constant_of(in.slots) >= 1 && constant_of(out.slots) >= 1 &&
           block_of(in.call) == block_of(out.call) &&
           algebra_is(sizes, out.bytes, algebra_value(sizes, in.bytes));
}

static bool never(const struct act *act, const struct act *start)
{
    (void)act;
    (void)start;
    return false;
}

static bool frees_another_queue(const struct act *act, const struct act *taken)
{
    return act->kind == ACT_FREE && act->memory != taken->memory;
}

/* Nothing else counts on the queues' waits, and a tile is stored before the next is loaded. */
static bool moves_alone(const struct bound_move *binding, const struct act_graph *graph)
{
    EACH (const struct act, start, graph->acts) {
        bool is_taken = start->at == binding->in[CALL_ALLOC];

        if (!is_taken && start->at != binding->in[CALL_INIT])
            continue;

        g_autoptr(GPtrArray) acts =
            graph_reach(graph, start, is_taken ? frees_another_queue : never);

        for (guint i = 0; i < acts->len; i++) {
            const struct act *act = acts->pdata[i];

            if (is_taken && (act->at == start->at ||
                             (frees_another_queue(act, start) && act->memory != binding->move.to)))
                return false;
            if (act->kind == ACT_ACCESS && act->space & SPACE_UB &&
                act->memory != binding->move.from && act->memory != binding->move.to)
                return false;
        }
    }
    return !graph->is_partial && graph_covers(graph, binding->move.call);
}

/* Does the statement of a call declare a variable that is named outside the move's statements? */
static bool outlives_move(const struct syntax *taking)
{
    enum { USES_IN_MOVE = 2 };
    const struct syntax *variable = target_of(taking);

    return syntax_is(variable, SYNTAX_VARIABLE, NULL) &&
           variable->symbol->uses.count > USES_IN_MOVE;
}

static bool find_binding(struct bound_move *binding, const struct act_graph *graph)
{
    const struct syntax *block = block_of(binding->move.call);

    if (!find_calls(binding->in, binding->move.from, PIPE_LOAD) ||
        !find_calls(binding->out, binding->move.to, PIPE_VECTOR) || !binding->move.from->owner ||
        binding->move.from->owner != binding->move.to->owner)
        return false;

    const struct syntax *again = target_of(binding->out[CALL_DEQUE]);

    if (outlives_move(binding->out[CALL_ALLOC]) &&
        (!again || again->symbol != target_of(binding->out[CALL_ALLOC])->symbol ||
         block_of(again) != block))
        return false;
    return block_of(binding->in[CALL_DEQUE]) == block &&
           block_of(binding->in[CALL_FREE]) == block &&
           block_of(binding->out[CALL_ALLOC]) == block &&
           block_of(binding->out[CALL_ENQUE]) == block && !outlives_move(binding->in[CALL_DEQUE]) &&
           have_equal_slots(binding) && moves_alone(binding, graph);
}

/* A function that did nothing but the move goes, with its calls. */
static void remove_if_empty(struct patch *patch, const struct syntax *function)
{
    struct syntax_list statements = function->body->children, calls = function->symbol->uses;
    struct syntax_list functions = source_nodes(function->file->model, SYNTAX_FUNCTION);

    for (size_t i = 0; i < statements.count; i++)
        if (!patch_removes(patch, statements.items[i]))
            return;
    for (size_t i = 0; i < calls.count; i++)
        if (!is_plain_statement(calls.items[i]))
            return;
    if (source_skips_word(function->file->model, function->name))
        return;
    for (size_t i = 0; i < calls.count; i++)
        patch_delete(patch, calls.items[i]->parent);
    for (size_t i = 0; i < functions.count; i++)
        if (functions.items[i]->symbol == function->symbol)
            patch_delete(patch, functions.items[i]);
}

static void remove_move(struct patch *patch, const struct bound_move *binding, const char *name)
{
    const struct syntax *const gone[] = {binding->move.call, binding->in[CALL_DEQUE],
                                         binding->in[CALL_FREE], binding->out[CALL_ENQUE],
                                         binding->out[CALL_INIT]};
    const struct syntax *taking = binding->out[CALL_ALLOC], *again = binding->out[CALL_DEQUE];

    for (size_t i = 0; i < G_N_ELEMENTS(gone); i++)
        patch_delete(patch, syntax_statement(gone[i]));
    if (outlives_move(taking)) {
        patch_replace(patch, taking,
                      internf("%s%s%.*s", style_member_access(binding->move.to), name,
                              (int)(again->end - again->receiver->end),
                              again->file->text + again->receiver->end));
        taking = again;
    }
    patch_delete(patch, syntax_statement(taking));
    remove_if_empty(patch, function_of(binding->move.call));
}

static void rename_queue(struct patch *patch, const struct symbol *queue, const char *name)
{
    for (size_t i = 0; i < queue->uses.count; i++) {
        const struct syntax *use = queue->uses.items[i];

        if (!patch_removes(patch, use))
            edit_range(patch_edits(patch), use->file, use->end - strlen(queue->name), use->end,
                       "%s", name);
    }
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct bound_move *binding = idea->data;
    const struct symbol *from = binding->move.from, *to = binding->move.to;
    const struct syntax *type = from->declaration->parent->left;
    const struct syntax *slots = ub_buffer_of(binding->in[CALL_INIT]).slots;
    g_autoptr(Patch) patch = patch_new(type->file->model);
    const char *name = edit_fresh_name(patch_edits(patch), style_member(from, "move queue"));

    (void)values;
    remove_move(patch, binding, name);
    patch_delete(patch, to->declaration->parent);
    rename_queue(patch, from, name);
    rename_queue(patch, to, name);
    edit_replace(patch_edits(patch), from->declaration->parent, "%sTQueBind<%s, %s, %s> %s;",
                 type->qualifier ? "AscendC::" : "", syntax_text(type->template_arguments.items[0]),
                 syntax_text(to->declaration->parent->left->template_arguments.items[0]),
                 syntax_text(type->template_arguments.items[1]), name);
    /* The two queues let a load overlap a store, which one slot would not. */
    if (constant_of(slots) == 1)
        patch_replace(patch, slots, "2");

    struct blank in = WITH("from", "%s", from->name), out = WITH("to", "%s", to->name);

    *plan = (struct plan){
        .title = text_lookup("rewrite.bind.title"),
        .hypothesis = SAY("rewrite.bind.read", in, out),
        .change = SAY("rewrite.bind.change", in, out, WITH("name", "%s", name)),
        .risk = text_lookup("rewrite.bind.risk"),
    };
    return patch_finish(patch, changes);
}

void bind_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GArray) moves = pure_moves(subject);
    g_autoptr(ActGraph) graph = moves ? graph_of(subject->source) : NULL;

    (void)review;
    EACH (const struct pure_move, move, graph ? moves : NULL) {
        struct bound_move binding = {.move = *move};

        if (call_has_run(subject, move->call) && find_binding(&binding, graph))
            idea_offer(ideas,
                       &(struct idea){.id = internf("bind-queues:%s", move->from->owner->name),
                                      .rule = "3.2",
                                      .render = render,
                                      .data = g_memdup2(&binding, sizeof binding),
                                      .free_data = g_free});
    }
}
