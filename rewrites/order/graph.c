/* Builds the graph by walking each entry's statements, and those of what it calls. */
#include "rewrites/order/builder.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/callees.h"
#include "rewrites/order/keys.h"

enum { MAX_STEPS = 1000000, MAX_CALL_DEPTH = 16 };

static void walk(struct builder *builder, const struct syntax *node);

static struct act *act_at(struct builder *builder, int index)
{
    return AT(builder->graph->acts, struct act, index);
}

static int new_act(struct builder *builder, struct act act)
{
    act.next[0] = act.next[1] = NO_ACT;
    act.repeats = builder->loop_depth > 0;
    APPEND(&builder->graph->acts, &act);
    return (int)builder->graph->acts->len - 1;
}

static int new_join(struct builder *builder)
{
    return new_act(builder, (struct act){.kind = ACT_JOIN});
}

static void lead_to(struct builder *builder, int from, int to)
{
    if (from == NO_ACT)
        return;
    if (act_at(builder, from)->next[1] != NO_ACT) {
        int fork = new_join(builder);

        act_at(builder, fork)->next[0] = act_at(builder, from)->next[1];
        act_at(builder, from)->next[1] = fork;
        from = fork;
    }
    act_at(builder, from)->next[act_at(builder, from)->next[0] != NO_ACT] = to;
}

static int go_to(struct builder *builder, int act)
{
    lead_to(builder, builder->last, act);
    return builder->last = act;
}

void builder_add(struct builder *builder, struct act act)
{
    builder->effects++;
    go_to(builder, new_act(builder, act));
}

void builder_add_choice(struct builder *builder, const struct act *acts, size_t count)
{
    int start = builder->last, end = new_join(builder);

    for (size_t i = 0; i < count; i++) {
        builder->last = start;
        builder_add(builder, acts[i]);
        go_to(builder, end);
    }
}

static void walk_either(struct builder *builder, const struct syntax *a, const struct syntax *b)
{
    int start = builder->last, end = new_join(builder);
    const struct syntax *branches[] = {a, b};

    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++) {
        if (branches[i] && !syntax_is_live(branches[i]))
            continue;
        builder->last = start;
        walk(builder, branches[i]);
        go_to(builder, end);
    }
}

static void walk_loop(struct builder *builder, const struct syntax *loop)
{
    int outer_break = builder->break_to, outer_continue = builder->continue_to;
    bool repeats = syntax_is_loop(loop);

    walk(builder, loop->init);
    walk(builder, loop->right);
    builder->loop_depth += repeats;

    int head = go_to(builder, new_join(builder));

    builder->break_to = new_join(builder);
    builder->continue_to = new_join(builder);
    if (loop->kind != SYNTAX_DO) {
        walk(builder, loop->condition);
        lead_to(builder, builder->last, builder->break_to);
    }
    walk(builder, loop->body);
    go_to(builder, builder->continue_to);
    walk(builder, loop->kind == SYNTAX_DO ? loop->condition : loop->step);
    if (loop->kind == SYNTAX_DO)
        lead_to(builder, builder->last, builder->break_to);
    if (repeats)
        lead_to(builder, builder->last, head);
    builder->graph->is_partial |= repeats && !loop->step && graph_may_poll(builder->graph, head);
    builder->loop_depth -= repeats;
    builder->last = builder->break_to;
    builder->break_to = outer_break;
    builder->continue_to = outer_continue;
}

static void walk_switch(struct builder *builder, const struct syntax *node)
{
    int outer_break = builder->break_to;

    walk(builder, node->condition);

    int start = builder->last;

    builder->break_to = new_join(builder);
    lead_to(builder, start, builder->break_to);
    builder->last = NO_ACT;
    for (size_t i = 0; i < node->body->children.count; i++) {
        const struct syntax *statement = node->body->children.items[i];

        if (statement->kind == SYNTAX_LABEL)
            lead_to(builder, start, go_to(builder, new_join(builder)));
        else
            walk(builder, statement);
    }
    go_to(builder, builder->break_to);
    builder->break_to = outer_break;
}

static void jump(struct builder *builder, int to)
{
    builder->has_failed |= to == NO_ACT;
    builder->jumps++;
    lead_to(builder, builder->last, to);
    builder->last = NO_ACT;
}

static void walk_function(struct builder *builder, const struct syntax *function,
                          const struct syntax *call)
{
    struct call_frame frame = {function, call, builder->frame};
    int outer_return = builder->return_to, jumps = builder->jumps;

    builder->has_failed |= ++builder->call_depth > MAX_CALL_DEPTH;
    if (g_hash_table_add(builder->graph->functions, (void *)function))
        builder->graph->is_partial |= source_may_swap(function) ||
                                      (!function->symbol->is_entry && source_guesses_in(function));
    builder->frame = &frame;
    builder->return_to = new_join(builder);
    walk(builder, function->init);
    walk(builder, function->body);
    go_to(builder, builder->return_to);
    builder->frame = frame.caller;
    builder->return_to = outer_return;
    builder->jumps = jumps;
    builder->call_depth--;
}

/* False if the operator has no such function. */
static bool walk_callees(struct builder *builder, const char *name, const struct syntax *call)
{
    const GPtrArray *functions = name ? g_hash_table_lookup(builder->namesakes, name) : NULL;
    int start = builder->last, end = NO_ACT;

    for (guint i = 0; functions && i < functions->len; i++) {
        if (!may_be_called(functions->pdata[i], call))
            continue;
        end = end == NO_ACT ? new_join(builder) : end;
        builder->last = start;
        walk_function(builder, functions->pdata[i], call);
        go_to(builder, end);
    }
    return end != NO_ACT;
}

/* `values` are the constructor's arguments, or NULL. */
static void construct(struct builder *builder, struct type type, const struct syntax *at,
                      const struct syntax *values)
{
    if (type.is_pointer || type.is_reference || builder->has_failed)
        return;
    if (type.kind == TYPE_PIPE)
        builder_add(builder, (struct act){.kind = ACT_NEW_PIPE, .at = at});
    if (type.kind != TYPE_CLASS)
        return;

    const struct syntax *class_node = type.symbol->declaration;

    builder->has_failed |= ++builder->call_depth > MAX_CALL_DEPTH;
    for (size_t i = 0; i < class_node->arguments.count; i++)
        if (class_node->arguments.items[i]->symbol != type.symbol)
            construct(builder, syntax_type(class_node->arguments.items[i]), at, NULL);
    for (size_t i = 0; i < class_node->children.count; i++) {
        const struct syntax *member = class_node->children.items[i];

        for (size_t j = 0; member->kind == SYNTAX_DECLARATION && j < member->arguments.count; j++)
            construct(builder, syntax_type(member->arguments.items[j]), at, NULL);
    }
    builder->call_depth--;
    walk_callees(builder, type.symbol->name, syntax_is(values, SYNTAX_LIST, NULL) ? values : NULL);
}

static void walk_children(struct builder *builder, const struct syntax *node)
{
    for (size_t i = 0; i < node->children.count; i++)
        walk(builder, node->children.items[i]);
}

/* A launch has one tiling key, so of the "if"s that ask for different ones it enters one at most.
 */
static void walk_block(struct builder *builder, const struct syntax *block)
{
    for (size_t i = 0; i < block->children.count && builder->last != NO_ACT;) {
        size_t count = builder->loop_depth ? 0 : exclusive_keys(block->children, i);

        if (count < 2) {
            walk(builder, block->children.items[i++]);
            continue;
        }

        int start = builder->last, end = new_join(builder);

        for (; count > 0; count--, i++) {
            builder->last = start;
            walk(builder, block->children.items[i]);
            go_to(builder, end);
        }
    }
}

/* Where it is called is not known, so it may only compute. */
static void walk_lambda(struct builder *builder, const struct syntax *lambda)
{
    int effects = builder->effects, jumps = builder->jumps;

    walk(builder, lambda->body);
    builder->has_failed |= builder->effects > effects;
    builder->jumps = jumps;
}

static void walk_parts(struct builder *builder, const struct syntax *node)
{
    switch (node->kind) {
    case SYNTAX_BLOCK:
        walk_block(builder, node);
        break;
    case SYNTAX_IF:
        walk(builder, node->init);
        walk(builder, node->condition);
        walk_either(builder, node->body, node->otherwise);
        break;
    case SYNTAX_CONDITIONAL:
        walk(builder, node->condition);
        walk_either(builder, node->left, node->right);
        break;
    case SYNTAX_FOR:
    case SYNTAX_RANGE_FOR:
    case SYNTAX_WHILE:
    case SYNTAX_DO:
        walk_loop(builder, node);
        break;
    case SYNTAX_SWITCH:
        walk_switch(builder, node);
        break;
    case SYNTAX_RETURN:
        walk(builder, node->left);
        jump(builder, builder->return_to);
        break;
    case SYNTAX_JUMP:
        jump(builder, syntax_is(node, SYNTAX_JUMP, "break")      ? builder->break_to
                      : syntax_is(node, SYNTAX_JUMP, "continue") ? builder->continue_to
                                                                 : NO_ACT);
        break;
    case SYNTAX_LABEL:
        builder->has_failed = true;
        break;
    case SYNTAX_LAMBDA:
        walk_lambda(builder, node);
        break;
    case SYNTAX_VARIABLE:
        walk(builder, node->right);
        construct(builder, syntax_type(node), node, node->right);
        break;
    case SYNTAX_CALL:
        walk_children(builder, node);
        if (!walk_callees(builder, node->name, node))
            add_framework_call(builder, node);
        break;
    case SYNTAX_BINARY:
        if (name_is_in(node->name, "&& ||")) {
            walk(builder, node->left);
            walk_either(builder, node->right, NULL);
            break;
        }
        G_GNUC_FALLTHROUGH;
    case SYNTAX_INDEX:
    case SYNTAX_UNARY:
        walk_children(builder, node);
        add_operator(builder, node);
        break;
    case SYNTAX_UNKNOWN:
        if (node->parent->kind == SYNTAX_BLOCK && !g_str_has_prefix(syntax_text(node), "using"))
            add_opaque(builder, node);
        break;
    case SYNTAX_CLASS:
    case SYNTAX_TYPE:
    case SYNTAX_SIZEOF:
        break;
    default:
        walk_children(builder, node);
    }
}

/* Most code is arithmetic, which leaves nothing but joins. Those are taken back. */
static void walk(struct builder *builder, const struct syntax *node)
{
    builder->has_failed |= --builder->steps_left < 0;
    if (!node || builder->has_failed || builder->last == NO_ACT)
        return;

    struct builder before = *builder;
    struct act last = *act_at(builder, builder->last);
    guint count = builder->graph->acts->len;

    walk_parts(builder, node);
    if (builder->effects == before.effects && builder->jumps == before.jumps) {
        g_array_set_size(builder->graph->acts, count);
        *act_at(builder, builder->last = before.last) = last;
    } else if (node->kind == SYNTAX_FOR ||
               (node->parent->kind == SYNTAX_BLOCK && node->parent->parent->kind == SYNTAX_FOR)) {
        APPEND(&builder->graph->spans,
               (&(struct span){node, (int)count, (int)builder->graph->acts->len}));
    }
}

static bool can_be_read(const struct source_model *model)
{
    EACH (const struct source_gap, gap, source_gaps(model))
        if (gap->is_kernel)
            return false;
    return !uses_cube(model) && !kernel_has_call(model, "InitBufPool");
}

/* Nothing in the source names the calls of an operator or a destructor. */
static bool acts_unseen(const struct syntax *function)
{
    g_autoptr(GPtrArray) calls =
        name_is_in(function->name, "operator ~") ? syntax_calls(function, NULL, false) : NULL;

    return calls && calls->len;
}

struct act_graph *graph_of(const struct source_model *model)
{
    if (!can_be_read(model))
        return NULL;

    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);
    g_autoptr(ActGraph) graph = g_new0(struct act_graph, 1);
    g_autoptr(GHashTable) namesakes = namesakes_of(model);
    g_autoptr(GHashTable) twins = g_hash_table_new(NULL, NULL);
    struct builder builder = {
        graph,          .break_to = NO_ACT,    .continue_to = NO_ACT, .steps_left = MAX_STEPS,
        .twins = twins, .namesakes = namesakes};

    graph->functions = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < functions.count; i++)
        builder.has_failed |=
            syntax_is_kernel(functions.items[i]->body) && acts_unseen(functions.items[i]);

    int start = new_join(&builder);

    for (size_t i = 0; i < functions.count; i++) {
        builder.last = start;
        if (functions.items[i]->body && functions.items[i]->symbol->is_entry)
            walk_function(&builder, functions.items[i], NULL);
    }
    return builder.has_failed ? NULL : g_steal_pointer(&graph);
}

void graph_free(struct act_graph *graph)
{
    g_clear_pointer(&graph->acts, g_array_unref);
    g_clear_pointer(&graph->spans, g_array_unref);
    g_hash_table_unref(graph->functions);
    g_free(graph);
}
