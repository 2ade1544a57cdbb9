/* Reads an address as a polynomial. A counter is its first value plus an unknown, and "a % b" is
 * "a - a / b * b", so an index that is taken apart and put together again comes out as itself. */
#include "rewrites/cores/ruler.h"

enum { MAX_STEPS = 4000 };

static const struct polynomial lost = {.is_too_complex = true};

static const struct known_quotient *quotient_of(const struct ruler *ruler, int unknown)
{
    for (size_t i = 0; i < ruler->quotient_count; i++) {
        if (polynomial_has(ruler->quotients[i].value, unknown))
            return &ruler->quotients[i];
    }
    return NULL;
}

bool ruler_is_quotient(const struct ruler *ruler, int unknown)
{
    return quotient_of(ruler, unknown) != NULL;
}

static bool is_updated(const struct symbol *symbol)
{
    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL) {
        if (definition->kind == DEFINITION_UPDATE && syntax_is_kernel(definition->at))
            return true;
    }
    return false;
}

enum motion ruler_motion(const struct ruler *ruler, int unknown)
{
    if (unknown < UNKNOWN_FIRST_FREE)
        return unknown == UNKNOWN_LENGTH ? MOTION_COUNT : MOTION_CORE;
    const struct syntax *node = ruler->algebra.unknowns[unknown];
    const struct known_quotient *quotient = quotient_of(ruler, unknown);
    if (quotient)
        return ruler_most_motion(ruler, quotient->dividend);
    if (node->kind == SYNTAX_VARIABLE)
        return MOTION_LOOP;

    g_autoptr(GPtrArray) slice = flow_slice(node);
    enum motion motion = core_count_reaches(ruler->count, node) ? MOTION_COUNT : MOTION_NONE;
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *part = slice->pdata[i];
        struct element_access access;
        if (part->kind == SYNTAX_UNKNOWN || element_access_of(part, &access))
            return MOTION_DATA;
        if (is_api_call(part, "GetBlockIdx"))
            motion = MOTION_CORE;
        else if (is_updated(part->symbol))
            motion = MAX(motion, MOTION_LOOP);
    }
    return motion;
}

enum motion ruler_most_motion(const struct ruler *ruler, struct polynomial value)
{
    enum motion motion = value.is_too_complex ? MOTION_DATA : MOTION_NONE;
    for (int unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        enum motion own = polynomial_has(value, unknown) ? ruler_motion(ruler, unknown) : motion;
        motion = MAX(motion, own);
    }
    return motion;
}

static struct polynomial floor_of(struct ruler *ruler, const struct syntax *node,
                                  struct polynomial dividend, struct polynomial divisor)
{
    for (size_t i = 0; i < ruler->quotient_count; i++) {
        const struct known_quotient *known = &ruler->quotients[i];
        if (polynomial_equal(known->dividend, dividend) &&
            polynomial_equal(known->divisor, divisor))
            return known->value;
    }
    size_t used = ruler->algebra.free_unknowns_used;
    struct polynomial value = algebra_unknown(&ruler->algebra, node);
    if (ruler->algebra.free_unknowns_used == used || ruler->quotient_count == RULER_MAX_QUOTIENTS)
        return lost;
    ruler->quotients[ruler->quotient_count++] = (struct known_quotient){dividend, divisor, value};
    return value;
}

static bool read_division(struct ruler *ruler, const struct syntax *node, struct polynomial *value)
{
    struct quotient quotient = {node->left, node->right, false};
    bool is_remainder = syntax_is(node, SYNTAX_BINARY, "%");
    if (!is_remainder && !idiom_quotient(node, &quotient))
        return false;
    if (quotient.rounds_up) {
        *value = algebra_unknown(&ruler->algebra, node);
        return true;
    }
    struct polynomial dividend = algebra_value(&ruler->algebra, quotient.dividend);
    if (ruler_most_motion(ruler, dividend) == MOTION_NONE)
        return false;
    struct polynomial divisor = algebra_value(&ruler->algebra, quotient.divisor);
    *value = floor_of(ruler, node, dividend, divisor);
    if (is_remainder)
        *value = polynomial_add(dividend, -1, polynomial_multiply(*value, divisor));
    return true;
}

/* A helper that only works out an offset. */
static bool read_call(struct ruler *ruler, const struct syntax *call, struct polynomial *value)
{
    const struct syntax *function = call->symbol ? call->symbol->declaration : NULL;
    if (call->kind != SYNTAX_CALL || !function || !function->body || !syntax_is_kernel(call) ||
        function->arguments.count != call->arguments.count ||
        call->arguments.count > ALGEBRA_MAX_BINDINGS)
        return false;
    g_autoptr(GArray) results = value_definitions(call);
    if (LENGTH(results) != 1)
        return false;
    const struct syntax *result = syntax_uncast(AT(results, struct definition, 0)->value);
    if (result->kind == SYNTAX_CONDITIONAL)
        return false;
    g_autofree struct polynomial *passed = g_new(struct polynomial, call->arguments.count + 1);
    for (size_t i = 0; i < call->arguments.count; i++)
        passed[i] = algebra_value(&ruler->algebra, call->arguments.items[i]);
    size_t bound = ruler->algebra.binding_count;
    bool fits = true;
    for (size_t i = 0; i < call->arguments.count; i++)
        fits &= algebra_bind(&ruler->algebra, function->arguments.items[i]->symbol, passed[i]);
    *value = fits ? algebra_value(&ruler->algebra, result) : lost;
    ruler->algebra.binding_count = bound;
    return true;
}

/* "if (start > total) start = total;" and "if (share == 0) share = 1;" */
static bool is_clamp(const struct definition *definition, const struct symbol *symbol)
{
    const struct syntax *branch = syntax_enclosing(definition->at, SYNTAX_IF);
    const struct syntax *statement = syntax_statement(definition->at);
    return definition->kind == DEFINITION_ASSIGN && branch && !branch->otherwise &&
           (branch->body == statement ||
            (branch->body == statement->parent && branch->body->children.count == 1)) &&
           !is_updated(symbol) && syntax_mentions(branch->condition, symbol);
}

/* It moves on in a loop, by steps that have nothing to do with the number of cores. */
static bool is_step(const struct ruler *ruler, const struct definition *definition)
{
    EACH_NODE (node, definition->value) {
        if (syntax_is_expression(node) && core_count_is(ruler->count, node))
            return false;
    }
    return name_is_in(definition->at->name, "++ +=") && syntax_enclosing_loop(definition->at);
}

/* What a member holds until it is set up, or on a core without work. */
static bool is_placeholder(const struct definition *definition, const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_MEMBER &&
           (definition->kind == DEFINITION_INITIAL ||
            (definition->kind == DEFINITION_ASSIGN && constant_of(definition->value) == 0 &&
             !is_updated(symbol)));
}

/* Or where a core's share starts. */
static bool is_share(struct polynomial value)
{
    return value.count == 1 && polynomial_has(value, UNKNOWN_LENGTH);
}

static bool read_name(struct ruler *ruler, const struct syntax *use, struct polynomial *value)
{
    g_autoptr(GArray) definitions = use->kind == SYNTAX_NAME ? flow_definitions(use) : NULL;
    const struct syntax *first = NULL;
    bool moves = false, is_clamped = false, has_placeholder = false;
    EACH (const struct definition, definition, definitions) {
        if (definition->kind == DEFINITION_UPDATE && syntax_is_kernel(use) &&
            is_step(ruler, definition))
            moves = true;
        else if (is_clamp(definition, use->symbol))
            is_clamped = true;
        else if (is_placeholder(definition, use->symbol))
            has_placeholder = true;
        else if (first || !definition->value || definition->kind == DEFINITION_UPDATE)
            return false;
        else
            first = definition->value;
    }
    if (!first || (!moves && !is_clamped && !has_placeholder))
        return false;
    *value = algebra_value(&ruler->algebra, first);
    if (moves)
        *value =
            polynomial_add(*value, 1, algebra_unknown(&ruler->algebra, use->symbol->declaration));
    /* A clamp on a share or on its start only holds for cores that have nothing to do. */
    return moves || !is_clamped || is_share(*value);
}

static bool read_node(struct algebra *algebra, const struct syntax *node, struct polynomial *value)
{
    struct ruler *ruler = (struct ruler *)algebra;
    const struct syntax *rounded = NULL;
    const struct syntax *unit = NULL;
    if (ruler->steps++ > MAX_STEPS) {
        *value = lost;
        return true;
    }
    if (unguarded(node) != node) {
        *value = algebra_value(algebra, unguarded(node));
        return is_share(*value);
    }
    if (split_rounding(node, &rounded, &unit) &&
        ruler_most_motion(ruler, algebra_value(algebra, rounded)) < MOTION_LOOP) {
        *value = algebra_unknown(algebra, node);
        return true;
    }
    return read_division(ruler, node, value) || read_call(ruler, node, value) ||
           read_name(ruler, node, value);
}

void ruler_init(struct ruler *ruler, const struct core_count *count, const struct split *split)
{
    *ruler = (struct ruler){
        .algebra = {.block_dim = count->launch->block_dim, .keeps_sums = true, .reader = read_node},
        .count = count};
    for (size_t i = 0; i < split->deal_count; i++) {
        const struct deal *deal = &split->deals[i];
        struct counted_loop loop;
        if (deal->kind == DEAL_TURNS && flow_counted_loop(deal->at, &loop))
            algebra_bind(&ruler->algebra, loop.counter, polynomial_unknown(UNKNOWN_TURN));
        else if (deal->kind == DEAL_CLAMPED || deal->kind == DEAL_SHARES)
            algebra_bind(&ruler->algebra, deal->at, polynomial_unknown(UNKNOWN_LENGTH));
    }
}

struct polynomial ruler_value(struct ruler *ruler, const struct syntax *expression)
{
    ruler->steps = 0;
    return algebra_value(&ruler->algebra, expression);
}
