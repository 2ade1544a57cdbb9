/* Estimates values by running the definitions that reach them, on doubles. */
#include "rewrites/knobs/probe.h"

#include "rewrites/knobs/calculate.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 4000000, MAX_DEPTH = 200, USUAL_ELEMENT_BYTES = 4, USUAL_TILING_BYTES = 64 };

struct estimate {
    double value; /* NaN: none, or a test that cannot be decided */
    bool is_moved;
};
static const struct estimate none = {NAN, false};

struct frame {
    const struct syntax *call;
    const struct frame *caller;
};

struct probe {
    struct move move;
    struct prober *prober;
    double scale;
    GHashTable *known; /* a name to its struct estimate; `none` while it is being worked out */
    int depth;
};

static struct estimate estimate(struct probe *probe, const struct syntax *node,
                                const struct frame *frame);
static struct estimate estimate_name(struct probe *probe, const struct syntax *use,
                                     const GArray *definitions, const struct frame *frame);

static void free_definitions(void *definitions)
{
    if (definitions)
        g_array_unref(definitions);
}

struct prober *prober_new(const struct chip *chip)
{
    struct prober prober = {chip, g_hash_table_new_full(NULL, NULL, NULL, free_definitions),
                            MAX_STEPS};

    return g_memdup2(&prober, sizeof prober);
}

void prober_free(struct prober *prober)
{
    g_hash_table_unref(prober->definitions);
    g_free(prober);
}

static const GArray *definitions_of(struct prober *prober, const struct syntax *node)
{
    void *definitions = NULL;

    if (!g_hash_table_lookup_extended(prober->definitions, node, NULL, &definitions)) {
        definitions = flow_definitions(node);
        g_hash_table_insert(prober->definitions, (void *)node, definitions);
    }
    return definitions;
}

struct probe *probe_new(struct prober *prober, const struct move *move, double scale)
{
    struct probe probe = {*move, prober, scale,
                          .known = g_hash_table_new_full(NULL, NULL, NULL, g_free)};

    return g_memdup2(&probe, sizeof probe);
}

void probe_free(struct probe *probe)
{
    g_hash_table_unref(probe->known);
    g_free(probe);
}

static struct estimate exactly(double value)
{
    return (struct estimate){value, false};
}

/* Of two that are both possible, the one that the move acts on, and else the larger. */
static struct estimate likelier(struct estimate a, struct estimate b)
{
    if (isnan(a.value) || isnan(b.value))
        return isnan(a.value) ? b : a;
    if (a.is_moved != b.is_moved)
        return a.is_moved ? a : b;
    return a.value >= b.value ? a : b;
}

static struct estimate apply(const char *sign, struct estimate a, struct estimate b)
{
    return (struct estimate){probe_calculate(sign, a.value, b.value), a.is_moved || b.is_moved};
}

/* 1, 0, or NaN if it cannot be told. */
static double truth(struct probe *probe, const struct syntax *test, const struct frame *frame)
{
    double value = estimate(probe, test, frame).value;

    return value == 0 || value == 1 ? value : NAN;
}

/* Is `at` reached, by the ifs around it that are not also around `use`? */
static double is_reached(struct probe *probe, const struct syntax *at, const struct syntax *use,
                         const struct frame *frame)
{
    double reached = 1;

    for (; at->parent && !syntax_contains(at->parent, use) && reached != 0; at = at->parent) {
        const struct syntax *choice = at->parent;

        if (choice->kind == SYNTAX_SWITCH)
            reached = NAN;
        if (choice->kind != SYNTAX_IF || at == choice->condition)
            continue;
        double holds = truth(probe, choice->condition, frame);

        reached = probe_calculate("&&", reached, at == choice->body ? holds : 1 - holds);
    }
    return reached;
}

/* Does it only count from a loop's second turn on? */
static bool is_carried(const struct definition *definition, const struct syntax *use)
{
    const struct syntax *loop = syntax_enclosing_loop(definition->at);

    return definition->kind != DEFINITION_ARGUMENT && syntax_contains(loop, use) &&
           (syntax_contains(loop->step, definition->at) || definition->at->order > use->order ||
            syntax_contains(definition->at, use));
}

static struct estimate estimate_update(struct probe *probe, const struct definition *definition,
                                       struct estimate before, const struct frame *frame)
{
    const struct syntax *target = definition->at->left;

    if (syntax_is(target, SYNTAX_MEMBER, "blockLen") ||
        syntax_is(target, SYNTAX_MEMBER, "blockCount"))
        return apply("*", before.value > 0 ? before : exactly(1),
                     estimate(probe, definition->value, frame));
    if (!target->symbol)
        return before;
    return apply(definition->at->name, before,
                 definition->value ? estimate(probe, definition->value, frame) : exactly(1));
}

/* The reference parameter as which one of the operator's functions gets `symbol`; or NULL. */
static const struct symbol *reference_to(const struct symbol *symbol, const struct syntax *call)
{
    const struct syntax *function =
        call->kind == SYNTAX_CALL && call->symbol ? call->symbol->declaration : NULL;

    for (size_t i = 0; symbol && function && function->body && i < call->arguments.count; i++) {
        const struct syntax *parameter = syntax_argument(function, i);

        if (call->arguments.items[i]->symbol == symbol && parameter && parameter->symbol &&
            parameter->symbol->type.is_reference)
            return parameter->symbol;
    }
    return NULL;
}

static struct estimate estimate_definition(struct probe *probe, const struct syntax *use,
                                           const struct definition *definition,
                                           struct estimate before, const struct frame *frame)
{
    if (definition->kind == DEFINITION_UPDATE)
        return estimate_update(probe, definition, before, frame);
    if (definition->value)
        return estimate(probe, definition->value, frame);
    const struct symbol *reference = reference_to(use->symbol, definition->at);

    if (reference)
        return estimate_name(probe, reference->declaration, reference->definitions, NULL);
    if (syntax_is(definition->at, SYNTAX_CALL, "GetDataTypeLength"))
        return exactly(USUAL_ELEMENT_BYTES);
    return exactly(syntax_is(definition->at, SYNTAX_CALL, "GetCoreMemSize")
                       ? (double)probe->prober->chip->ub_bytes
                       : probe->scale);
}

static struct estimate run_definitions(struct probe *probe, const struct syntax *use,
                                       const GArray *definitions, const struct frame *frame)
{
    const struct syntax *last_function = NULL;
    struct estimate result = none;

    if (frame && (!use->symbol || use->symbol->owner != frame->call->symbol))
        frame = NULL;
    /* Arguments come first, wherever their calls are. */
    EACH (struct definition, definition, definitions)
        if (definition->kind == DEFINITION_ARGUMENT && (!frame || definition->at == frame->call))
            result =
                likelier(result, estimate(probe, definition->value, frame ? frame->caller : NULL));
    EACH (struct definition, definition, definitions) {
        if (definition->kind == DEFINITION_ARGUMENT || is_carried(definition, use))
            continue;
        const struct syntax *function = syntax_enclosing(definition->at, SYNTAX_FUNCTION);
        double reached = is_reached(probe, definition->at, use, frame);

        if (reached == 0)
            continue;
        struct estimate next = estimate_definition(probe, use, definition, result, frame);
        bool replaces = reached == 1 && (!last_function || function == last_function);

        result = replaces && !isnan(next.value) ? next : likelier(result, next);
        last_function = function;
    }
    return result;
}

static struct estimate estimate_name(struct probe *probe, const struct syntax *use,
                                     const GArray *definitions, const struct frame *frame)
{
    struct estimate *known = g_hash_table_lookup(probe->known, use);

    if (frame)
        return run_definitions(probe, use, definitions, frame);
    if (!known) {
        known = g_memdup2(&none, sizeof none);
        g_hash_table_insert(probe->known, (void *)use, known);
        *known = run_definitions(probe, use, definitions, NULL);
    }
    return *known;
}

static struct estimate estimate_result(struct probe *probe, const struct frame *frame)
{
    const struct syntax *body = frame->call->symbol->declaration->body;
    struct estimate result = none;

    EACH_NODE (node, body) {
        double reached = node->kind == SYNTAX_RETURN ? is_reached(probe, node, body, frame) : 0;

        if (reached != 0)
            result = likelier(result, estimate(probe, node->left, frame));
        if (reached == 1)
            break;
    }
    return result;
}

/* Functions from outside the operator, on two numbers. */
static struct estimate estimate_helper(const char *name, struct estimate a, struct estimate b)
{
    struct estimate result = {a.value / fmax(b.value, 1), a.is_moved || b.is_moved};
    bool rounds_down = strcasestr(name, "floor") || strcasestr(name, "down");

    if (g_ascii_strcasecmp(name, "min") == 0)
        result.value = fmin(a.value, b.value);
    else if (g_ascii_strcasecmp(name, "max") == 0)
        result.value = fmax(a.value, b.value);
    else if (strcasestr(name, "align") || strcasestr(name, "round"))
        result.value = (rounds_down ? floor(result.value) : ceil(result.value)) * b.value;
    else if (strcasestr(name, "ceil") || strcasestr(name, "div"))
        result.value = rounds_down ? floor(result.value) : ceil(result.value);
    else
        result.value = a.value * b.value; /* the constructor of a copy's parameters */
    return result;
}

static struct estimate estimate_call(struct probe *probe, const struct syntax *call,
                                     const struct frame *frame)
{
    const GArray *launches = source_launches(call->file->model);

    if (call->symbol && call->symbol->declaration->body)
        return estimate_result(probe, &(struct frame){call, frame});
    if (g_str_has_prefix(call->name, "GetCoreNum"))
        return exactly(probe->prober->chip->vector_cores);
    if (strcmp(call->name, "GetBlockIdx") == 0)
        return exactly(0);
    if (strcmp(call->name, "GetBlockNum") == 0 && launches)
        return estimate(probe, AT(launches, struct launch, 0)->block_dim, NULL);
    if (strcasestr(call->name, "element_size") || strstr(call->name, "SizeByDataType"))
        return exactly(USUAL_ELEMENT_BYTES);
    if (strcmp(call->name, "GetUbBlockSize") == 0)
        return exactly(CHIP_BLOCK_BYTES);
    if (strcmp(call->name, "GetDataSize") == 0)
        return exactly(USUAL_TILING_BYTES);
    if (call->receiver || !call->arguments.count)
        return exactly(probe->scale);
    struct estimate first = estimate(probe, call->arguments.items[0], frame);

    if (call->arguments.count == 1)
        return first;
    return estimate_helper(call->name, first, estimate(probe, call->arguments.items[1], frame));
}

static struct estimate estimate_choice(struct probe *probe, const struct syntax *node,
                                       const struct frame *frame)
{
    double holds = truth(probe, node->condition, frame);
    struct estimate yes = holds == 0 ? none : estimate(probe, node->left, frame);

    return likelier(yes, holds == 1 ? none : estimate(probe, node->right, frame));
}

static struct estimate estimate_unary(const char *sign, struct estimate operand)
{
    if (strcmp(sign, "!") == 0)
        operand.value = operand.value == 0 || operand.value == 1 ? 1 - operand.value : NAN;
    else if (strcmp(sign, "-") == 0 || strcmp(sign, "~") == 0)
        operand.value = -operand.value - (sign[0] == '~');
    return operand;
}

static double literal_value(const struct syntax *literal)
{
    int64_t value;

    if (literal->name[strspn(literal->name, "0123456789")] && flow_constant(literal, &value))
        return (double)value;
    return g_ascii_strtod(literal->name, NULL);
}

static struct estimate estimate_node(struct probe *probe, const struct syntax *node,
                                     const struct frame *frame)
{
    const GArray *definitions = definitions_of(probe->prober, node);
    struct estimate first;
    int64_t value;

    if (definitions)
        return estimate_name(probe, node, definitions, frame);
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return exactly(literal_value(node));
    case SYNTAX_SIZEOF:
        return exactly(flow_upper_bound(node, &value) ? (double)value : USUAL_ELEMENT_BYTES);
    case SYNTAX_CAST:
        return estimate(probe, node->right, frame);
    case SYNTAX_UNARY:
        return estimate_unary(node->name, estimate(probe, node->left, frame));
    case SYNTAX_BINARY:
        first = estimate(probe, node->left, frame);
        return apply(node->name, first, estimate(probe, node->right, frame));
    case SYNTAX_CONDITIONAL:
        return estimate_choice(probe, node, frame);
    case SYNTAX_CALL:
        return estimate_call(probe, node, frame);
    case SYNTAX_LIST:
        first = estimate(probe, syntax_argument(node, 0), frame);
        return node->arguments.count < 2
                   ? first
                   : apply("*", first, estimate(probe, node->arguments.items[1], frame));
    default:
        return exactly(probe->scale);
    }
}

static struct estimate estimate(struct probe *probe, const struct syntax *node,
                                const struct frame *frame)
{
    if (!node || probe->prober->steps_left <= 0 || probe->depth >= MAX_DEPTH)
        return none;
    for (size_t i = 0; i < probe->move.count; i++)
        if (g_ptr_array_find(probe->move.constants[i]->places, node, NULL))
            return (struct estimate){(double)probe->move.values[i], true};
    probe->prober->steps_left--;
    probe->depth++;
    struct estimate result = estimate_node(probe, node, frame);

    probe->depth--;
    return result;
}

double probe_value(struct probe *probe, const struct syntax *expression)
{
    return estimate(probe, expression, NULL).value;
}

bool probe_is_moved(struct probe *probe, const struct syntax *expression)
{
    return estimate(probe, expression, NULL).is_moved;
}
