/* Polynomial arithmetic, and the translation of expressions into it. */
#include "rewrites/support/algebra.h"

#include <math.h>
#include <string.h>

enum { MAX_STEPS = 600 };

static const struct polynomial too_complex = {.is_too_complex = true};

struct polynomial polynomial_number(double number)
{
    return (struct polynomial){.count = number != 0, .terms = {{.factor = number}}};
}

struct polynomial polynomial_unknown(int unknown)
{
    struct polynomial result = polynomial_number(1);
    result.terms[0].powers[unknown] = 1;
    return result;
}

static void add_term(struct polynomial *sum, struct term term)
{
    for (size_t i = 0; i < sum->count; i++) {
        struct term *like = &sum->terms[i];
        if (memcmp(like->powers, term.powers, sizeof term.powers) != 0)
            continue;
        like->factor += term.factor;
        if (fabs(like->factor) <= 1e-12 * fabs(term.factor))
            *like = sum->terms[--sum->count];
        return;
    }
    if (sum->count == POLYNOMIAL_MAX_TERMS)
        sum->is_too_complex = true;
    else
        sum->terms[sum->count++] = term;
}

struct polynomial polynomial_add(struct polynomial a, double factor, struct polynomial b)
{
    a.is_too_complex |= b.is_too_complex;
    for (size_t i = 0; i < b.count && factor != 0; i++) {
        b.terms[i].factor *= factor;
        add_term(&a, b.terms[i]);
    }
    return a;
}

struct polynomial polynomial_multiply(struct polynomial a, struct polynomial b)
{
    struct polynomial product = {.is_too_complex = a.is_too_complex || b.is_too_complex};
    for (size_t i = 0; i < a.count; i++) {
        for (size_t j = 0; j < b.count; j++) {
            struct term term = {.factor = a.terms[i].factor * b.terms[j].factor};
            for (int u = 0; u < UNKNOWN_COUNT; u++)
                term.powers[u] = (signed char)(a.terms[i].powers[u] + b.terms[j].powers[u]);
            add_term(&product, term);
        }
    }
    return product;
}

struct polynomial polynomial_divide(struct polynomial a, struct polynomial b)
{
    if (b.count != 1)
        return too_complex;
    b.terms[0].factor = 1 / b.terms[0].factor;
    for (int u = 0; u < UNKNOWN_COUNT; u++)
        b.terms[0].powers[u] = (signed char)-b.terms[0].powers[u];
    return polynomial_multiply(a, b);
}

bool polynomial_equal(struct polynomial a, struct polynomial b)
{
    struct polynomial difference = polynomial_add(a, -1, b);
    return !difference.is_too_complex && difference.count == 0;
}

bool polynomial_has(struct polynomial a, int unknown)
{
    for (size_t i = 0; i < a.count; i++) {
        if (a.terms[i].powers[unknown])
            return true;
    }
    return false;
}

bool polynomial_is_number(struct polynomial a, double *number)
{
    *number = a.count ? a.terms[0].factor : 0;
    return polynomial_equal(a, polynomial_number(*number));
}

struct size_range element_size(struct type type)
{
    unsigned dtypes = type_dtypes(type);
    /* Where the build chooses the type, it is one that the vector unit computes in. */
    if (!dtypes)
        return (struct size_range){2, 4};
    struct size_range range = {INT64_MAX, 0};
    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++) {
        if (dtypes & (1U << dtype)) {
            int64_t size = (int64_t)dtype_size((enum optim_dtype)dtype);
            range = (struct size_range){MIN(range.least, size), MAX(range.most, size)};
        }
    }
    return range;
}

bool algebra_bind(struct algebra *algebra, const void *node_or_symbol, struct polynomial value)
{
    if (algebra->binding_count == ALGEBRA_MAX_BINDINGS)
        return false;
    algebra->bindings[algebra->binding_count++] = (struct binding){node_or_symbol, value};
    return true;
}

static struct polynomial opaque(struct algebra *algebra, const struct syntax *node)
{
    int64_t constant = 0;
    if (flow_constant(node, &constant))
        return polynomial_number((double)constant);
    if (node->kind == SYNTAX_SIZEOF && algebra->for_sizes)
        return polynomial_number((double)element_size(syntax_type(node->left)).most);
    int end = UNKNOWN_FIRST_FREE + (int)algebra->free_unknowns_used;
    for (int unknown = UNKNOWN_FIRST_FREE; unknown < end; unknown++) {
        if (syntax_equal(algebra->unknowns[unknown], node))
            return polynomial_unknown(unknown);
    }
    if (end == UNKNOWN_COUNT)
        return too_complex;
    algebra->unknowns[end] = node;
    algebra->free_unknowns_used++;
    return polynomial_unknown(end);
}

struct polynomial algebra_unknown(struct algebra *algebra, const struct syntax *node)
{
    return opaque(algebra, node);
}

static struct polynomial evaluate(struct algebra *algebra, const struct syntax *node, int *steps);

static bool is_named_sum(const struct syntax *use, const struct syntax *value)
{
    return value->kind == SYNTAX_BINARY && name_is_in(value->name, "+ -") &&
           (!syntax_is_kernel(value) ||
            (use->symbol->kind == SYMBOL_MEMBER && !flow_from_call(value, "GetBlockIdx")));
}

/* A size keeps the names that its function gives to lengths, but not those of mere products. */
static bool opens_for_sizes(const struct syntax *use, const struct syntax *value)
{
    value = syntax_uncast(value);
    bool is_rounding =
        syntax_is(value, SYNTAX_BINARY, "*") && syntax_is(value->left, SYNTAX_BINARY, "/");
    return function_of(value) == function_of(use) && !is_rounding &&
           (syntax_is(value, SYNTAX_NAME, NULL) || syntax_is(value, SYNTAX_BINARY, "*"));
}

static struct polynomial evaluate_name(struct algebra *algebra, const struct syntax *use,
                                       int *steps)
{
    g_autoptr(GPtrArray) values = values_of(use);
    if (!values || (algebra->for_sizes && !opens_for_sizes(use, values->pdata[0])))
        return opaque(algebra, use);
    if (algebra->keeps_sums && values->len == 1 &&
        is_named_sum(use, syntax_uncast(values->pdata[0])))
        return opaque(algebra, syntax_uncast(values->pdata[0]));
    struct polynomial first = evaluate(algebra, values->pdata[0], steps);
    for (guint i = 1; i < values->len; i++) {
        if (!polynomial_equal(first, evaluate(algebra, values->pdata[i], steps)))
            return opaque(algebra, use);
    }
    return first;
}

static struct polynomial evaluate_quotient(struct algebra *algebra, const struct syntax *node,
                                           struct quotient quotient, int *steps)
{
    struct polynomial dividend = evaluate(algebra, quotient.dividend, steps);
    struct polynomial divisor = evaluate(algebra, quotient.divisor, steps);
    double a = 0;
    double b = 0;
    bool by_number = polynomial_is_number(divisor, &b) && b != 0;
    if (by_number && polynomial_is_number(dividend, &a))
        return polynomial_number(quotient.rounds_up ? ceil(a / b) : trunc(a / b));
    if (divisor.count != 1 || (algebra->for_sizes && !by_number))
        return opaque(algebra, node);
    struct polynomial even = polynomial_divide(dividend, divisor);
    return polynomial_add(even, algebra->for_sizes && quotient.rounds_up, polynomial_number(1));
}

static struct polynomial evaluate(struct algebra *algebra, const struct syntax *node, int *steps)
{
    static const char ring[] = "+ - *";
    node = syntax_uncast(node);
    if (!node || (*steps)-- <= 0)
        return too_complex;
    for (size_t i = 0; i < algebra->binding_count; i++) {
        const struct binding *binding = &algebra->bindings[i];
        if (binding->key == node || (node->symbol && binding->key == node->symbol))
            return binding->value;
    }
    struct polynomial read;
    if (algebra->reader && algebra->reader(algebra, node, &read))
        return read;
    struct quotient quotient;
    if (idiom_quotient(node, &quotient))
        return evaluate_quotient(algebra, node, quotient, steps);
    if (syntax_is(node, SYNTAX_CALL, "GetBlockIdx"))
        return polynomial_unknown(UNKNOWN_CORE_INDEX);
    if (syntax_is(node, SYNTAX_CALL, "GetBlockNum") && algebra->block_dim)
        return evaluate(algebra, algebra->block_dim, steps);
    if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER)
        return evaluate_name(algebra, node, steps);
    if (node->kind != SYNTAX_BINARY || !name_is_in(node->name, ring))
        return opaque(algebra, node);
    struct polynomial left = evaluate(algebra, node->left, steps);
    struct polynomial right = evaluate(algebra, node->right, steps);
    if (node->name[0] == '*')
        return polynomial_multiply(left, right);
    return polynomial_add(left, node->name[0] == '+' ? 1 : -1, right);
}

struct polynomial algebra_value(struct algebra *algebra, const struct syntax *expression)
{
    int steps = MAX_STEPS;
    return evaluate(algebra, expression, &steps);
}

bool algebra_is(struct algebra *algebra, const struct syntax *expression, struct polynomial value)
{
    /* Unknowns that only this comparison meets are of no use afterwards. */
    size_t used = algebra->free_unknowns_used;
    bool is_equal = polynomial_equal(algebra_value(algebra, expression), value);
    algebra->free_unknowns_used = used;
    return is_equal;
}

/* Has a local got its last value, and is it still in scope? */
static bool is_ready_at(const struct symbol *local, const struct syntax *place)
{
    EACH (const struct definition, definition, local->definitions) {
        if (definition->at->order >= place->order)
            return false;
    }
    return syntax_contains(syntax_statement(local->declaration)->parent, place);
}

bool algebra_can_name(const struct syntax *use, const struct syntax *place, bool with_members)
{
    const struct syntax *function = function_of(place);
    if (use->kind == SYNTAX_MEMBER)
        return function_of(use) == function && algebra_can_name(use->left, place, with_members);
    if (use->kind != SYNTAX_NAME || !use->symbol || !function || !function->symbol)
        return false;
    switch (use->symbol->kind) {
    case SYMBOL_LOCAL:
        return function_of(use) == function && is_ready_at(use->symbol, place);
    case SYMBOL_PARAMETER:
        return function_of(use) == function;
    case SYMBOL_MEMBER:
        return with_members && use->symbol->owner == function->symbol->owner;
    case SYMBOL_GLOBAL:
    case SYMBOL_MACRO:
        return true;
    default:
        return false;
    }
}

const struct syntax *algebra_find_name(struct algebra *algebra, struct polynomial value,
                                       const struct syntax *place, bool with_members)
{
    /* The last one is nearest to where the value is put to use. */
    const struct syntax *found = NULL;
    EACH_NODE (use, place->file->tree) {
        if (!use->in_macro && algebra_can_name(use, place, with_members) && !is_assigned_to(use) &&
            algebra_is(algebra, use, value))
            found = use;
    }
    return found;
}
