/* Which definitions reach a use, and the slices that follow from that. */
#include "checkers/source/flow.h"

#include "checkers/source/build.h"

enum { MAX_ORIGIN_STEPS = 64, MAX_SLICE_NODES = 20000 };

const struct symbol *symbol_read_by(const struct syntax *use)
{
    if (syntax_is(use, SYNTAX_CALL, NULL))
        return accessed_field(use, "get_");
    return syntax_is(use, SYNTAX_NAME, NULL) || syntax_is(use, SYNTAX_MEMBER, NULL) ? use->symbol
                                                                                    : NULL;
}

static bool ends_before(const struct syntax *node, const struct syntax *use)
{
    return inside(node)->last_order < use->order;
}

bool always_precedes(const struct syntax *statement, const struct syntax *use)
{
    const struct syntax *holder = statement->parent;

    if (!syntax_contains(holder, use) || !ends_before(statement, use))
        return false;
    if (holder->kind != SYNTAX_BLOCK)
        return statement == holder->init;
    for (size_t i = statement->position + 1; i < holder->children.count; i++)
        if (holder->children.items[i]->kind == SYNTAX_LABEL)
            return use->order < holder->children.items[i]->order;
    return true;
}

/* Does it wipe out every earlier value before `use` is reached? */
static bool overwrites(const struct definition *definition, const struct syntax *use)
{
    const struct syntax *statement = definition->at->parent;

    if (definition->kind == DEFINITION_INITIAL)
        return ends_before(definition->at, use);
    if (definition->kind == DEFINITION_OPAQUE &&
        !syntax_is(definition->at, SYNTAX_CALL, "GetCoreMemSize"))
        return false;
    return definition->kind != DEFINITION_UPDATE && definition->kind != DEFINITION_ARGUMENT &&
           statement->kind == SYNTAX_STATEMENT && always_precedes(statement, use);
}

/* Can control go from `at` to `use` without passing `wipe`, which may be NULL? */
static bool reaches(const struct syntax *at, const struct syntax *use, const struct syntax *wipe)
{
    if (ends_before(at, use))
        return !wipe || at->order >= wipe->order;
    for (const struct syntax *loop = syntax_enclosing_loop(use); loop;
         loop = syntax_enclosing_loop(loop))
        if (syntax_contains(loop, at) &&
            (!syntax_contains(loop, wipe) || syntax_contains(loop->init, wipe)))
            return true;
    return false;
}

/* A write through an alias, or in a lambda, may happen at any later time. */
static bool acts_at_any_time(const struct definition *definition, const struct symbol *symbol)
{
    const struct syntax *at = definition->at;

    return (definition->kind == DEFINITION_OPAQUE && at->kind != SYNTAX_CALL &&
            at->parent->kind != SYNTAX_CALL) ||
           syntax_enclosing(at, SYNTAX_LAMBDA) !=
               syntax_enclosing(symbol->declaration, SYNTAX_LAMBDA);
}

GArray *flow_definitions(const struct syntax *use)
{
    const struct symbol *symbol = symbol_read_by(use);
    const struct syntax *wipe = NULL;
    GArray *reaching = NULL;

    if (!symbol)
        return NULL;
    bool is_ordered = (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER) &&
                      !symbol_inside(symbol)->is_unordered &&
                      syntax_enclosing(use, SYNTAX_LAMBDA) ==
                          syntax_enclosing(symbol->declaration, SYNTAX_LAMBDA);

    EACH (struct definition, definition, symbol->definitions)
        if (is_ordered && overwrites(definition, use))
            wipe = definition->at;
    EACH (struct definition, definition, symbol->definitions) {
        bool is_passed_in = definition->kind == DEFINITION_ARGUMENT ||
                            !syntax_contains(symbol_inside(symbol)->scope, definition->at);

        if (!is_ordered || (is_passed_in ? !wipe
                                         : acts_at_any_time(definition, symbol) ||
                                               reaches(definition->at, use, wipe)))
            APPEND(&reaching, definition);
    }
    /* Nobody is seen to call the function, so its parameter may start as anything. */
    if (symbol->kind == SYMBOL_PARAMETER && reaching && !wipe) {
        struct definition unknown = {DEFINITION_OPAQUE, symbol->declaration, NULL};

        EACH (struct definition, definition, reaching)
            if (definition->kind == DEFINITION_ARGUMENT)
                return reaching;
        APPEND(&reaching, &unknown);
    }
    return reaching;
}

/* The one value of all definitions, as when several launches pass the same variable; or NULL. */
static const struct syntax *only_value(const struct syntax *use)
{
    g_autoptr(GArray) definitions = flow_definitions(use);
    const struct syntax *value = NULL;

    EACH (struct definition, definition, definitions) {
        if (!definition->value || definition->kind == DEFINITION_UPDATE)
            return NULL;
        if (value &&
            (definition->kind != DEFINITION_ARGUMENT || !syntax_equal(value, definition->value)))
            return NULL;
        value = value ? value : definition->value;
    }
    return value;
}

const struct syntax *flow_origin(const struct syntax *expression)
{
    for (int steps = 0; steps < MAX_ORIGIN_STEPS; steps++) {
        const struct syntax *value = only_value(expression = syntax_uncast(expression));

        if (!value)
            break;
        bool is_braced_scalar = value->kind == SYNTAX_LIST && value->arguments.count == 1 &&
                                syntax_type(expression).kind == TYPE_INTEGER;

        expression = is_braced_scalar ? value->arguments.items[0] : value;
    }
    return expression;
}

GPtrArray *returned_values(const struct syntax *call)
{
    GPtrArray *values = g_ptr_array_new();
    const struct syntax *body = call->symbol ? call->symbol->declaration->body : NULL;

    for (const struct syntax *node = body; node;
         node = syntax_is_expression(node) ? syntax_skip(node, body) : syntax_next(node, body))
        if (node->kind == SYNTAX_RETURN && node->left)
            g_ptr_array_add(values, (void *)node->left);
    return values;
}

/* A function that was entered through a call has had that call's arguments added already. Its
 * parameters are then not followed, or a helper like CeilDiv would mix up all of its callers. */
struct step {
    const struct syntax *node;
    bool entered;
};

struct slicer {
    GArray *steps;
    GHashTable *seen[2]; /* by `entered` */
    GPtrArray *slice;
};

static void reach(struct slicer *slicer, const struct syntax *node, bool entered)
{
    if (!node || slicer->slice->len >= MAX_SLICE_NODES ||
        !g_hash_table_add(slicer->seen[entered], (void *)node))
        return;
    if (!g_hash_table_contains(slicer->seen[!entered], node))
        g_ptr_array_add(slicer->slice, (void *)node);
    APPEND(&slicer->steps, (&(struct step){node, entered}));
}

/* What the function that `call` calls writes to the parameters for which `symbol` is passed. */
static void reach_outputs(struct slicer *slicer, const struct syntax *call,
                          const struct symbol *symbol)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct symbol *parameter = symbol_for_argument(call->arguments.items[i]);

        if (!parameter || syntax_base_symbol(call->arguments.items[i]) != symbol)
            continue;
        EACH (struct definition, definition, parameter->definitions)
            if (definition->kind != DEFINITION_ARGUMENT)
                reach(slicer, definition->value ? definition->value : definition->at, false);
    }
}

static void reach_definitions(struct slicer *slicer, struct step step, const struct symbol *symbol)
{
    g_autoptr(GArray) definitions = flow_definitions(step.node);
    bool entered =
        step.entered && (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER);

    EACH (struct definition, definition, definitions) {
        const struct syntax *writer =
            syntax_is(definition->at, SYNTAX_UNARY, "&") ? definition->at->parent : definition->at;

        if (definition->kind != DEFINITION_ARGUMENT || !entered)
            reach(slicer, definition->value, entered);
        if (definition->kind != DEFINITION_OPAQUE || writer->kind != SYNTAX_CALL)
            continue;
        if (writer->symbol)
            reach_outputs(slicer, writer, symbol);
        else
            reach(slicer, writer, entered);
    }
}

static void reach_from_call(struct slicer *slicer, struct step step)
{
    const struct syntax *call = step.node;
    g_autoptr(GPtrArray) results = returned_values(call);

    if (!call->symbol)
        reach(slicer, call->receiver, step.entered);
    for (size_t i = 0; i < call->arguments.count; i++)
        reach(slicer, call->arguments.items[i], step.entered);
    for (guint i = 0; i < results->len; i++)
        reach(slicer, results->pdata[i], true);
    if (same(call->name, "GetBlockNum"))
        EACH (struct launch, launch, source_launches(call->file->model))
            reach(slicer, launch->block_dim, false);
}

GPtrArray *flow_slice(const struct syntax *expression)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen_entered = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct step));
    struct slicer slicer = {steps, {seen, seen_entered}, g_ptr_array_new()};

    reach(&slicer, expression, false);
    for (guint i = 0; i < steps->len; i++) {
        struct step step = *AT(steps, struct step, i);
        const struct syntax *node = step.node;
        const struct symbol *symbol = symbol_read_by(node);

        if (symbol)
            reach_definitions(&slicer, step, symbol);
        else if (node->kind == SYNTAX_CALL)
            reach_from_call(&slicer, step);
        else if (syntax_is_expression(node) && node->kind != SYNTAX_SIZEOF)
            for (size_t j = 0; j < node->children.count; j++)
                if (node->children.items[j] != node->condition &&
                    syntax_is_expression(node->children.items[j]))
                    reach(&slicer, node->children.items[j], step.entered);
    }
    return slicer.slice;
}

const struct syntax *flow_from_call(const struct syntax *expression, const char *prefix)
{
    g_autoptr(GPtrArray) slice = flow_slice(expression);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (node->kind == SYNTAX_CALL && g_str_has_prefix(node->name, prefix))
            return node;
    }
    return NULL;
}

bool flow_from_symbol(const struct syntax *expression, const struct symbol *symbol)
{
    g_autoptr(GPtrArray) slice = flow_slice(expression);

    for (guint i = 0; symbol && i < slice->len; i++)
        if (symbol_read_by(slice->pdata[i]) == symbol)
            return true;
    return false;
}

static bool names(const struct syntax *node, const struct symbol *symbol)
{
    return symbol_read_by(syntax_uncast(node)) == symbol;
}

static bool read_step(const struct syntax *step, struct counted_loop *counted)
{
    if (!step || !(counted->counter = symbol_read_by(step->left)))
        return false;
    if (syntax_is(step, SYNTAX_ASSIGN, "+="))
        counted->step = step->right;
    else if (syntax_is(step, SYNTAX_ASSIGN, "=") && syntax_is(step->right, SYNTAX_BINARY, "+") &&
             names(step->right->left, counted->counter))
        counted->step = step->right->right;
    return counted->step || syntax_is(step, SYNTAX_UNARY, "++");
}

static bool read_limit(const struct syntax *test, struct counted_loop *counted)
{
    if (!syntax_is(test, SYNTAX_BINARY, NULL))
        return false;
    if (is_among(test->name, "< <=") && names(test->left, counted->counter))
        counted->limit = test->right;
    else if (is_among(test->name, "> >=") && names(test->right, counted->counter))
        counted->limit = test->left;
    counted->is_inclusive = is_among(test->name, "<= >=");
    return counted->limit;
}

bool flow_counted_loop(const struct syntax *loop, struct counted_loop *counted)
{
    *counted = (struct counted_loop){0};
    if (!syntax_is(loop, SYNTAX_FOR, NULL) || !read_step(loop->step, counted) ||
        !read_limit(loop->condition, counted))
        return false;
    EACH (struct definition, definition, counted->counter->definitions) {
        if (syntax_contains(loop->body, definition->at))
            return false;
        if (syntax_contains(loop->init, definition->at) && definition->kind != DEFINITION_UPDATE)
            counted->first = definition->value;
    }
    return counted->first;
}
