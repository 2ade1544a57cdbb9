/* Follows names to their values, and nodes to their place. */
#include "checkers/facts/values.h"

#include <math.h>

enum { MAX_HOPS = 12 };

GArray *value_definitions(const struct syntax *node)
{
    GArray *definitions = flow_definitions(node);

    if (definitions || !syntax_is(node, SYNTAX_CALL, NULL) || !node->symbol)
        return definitions;
    EACH_NODE (part, node->symbol->declaration->body) {
        struct definition result = {DEFINITION_ASSIGN, part, part->left};
        if (part->kind == SYNTAX_RETURN && part->left)
            APPEND(&definitions, &result);
    }
    return definitions;
}

GPtrArray *values_of(const struct syntax *use)
{
    if (!syntax_is(use, SYNTAX_NAME, NULL) && !syntax_is(use, SYNTAX_MEMBER, NULL))
        return NULL;
    g_autoptr(GArray) definitions = flow_definitions(use);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    bool is_member = use->symbol && use->symbol->kind == SYMBOL_MEMBER;
    EACH (const struct definition, definition, definitions) {
        if (!definition->value || definition->kind == DEFINITION_UPDATE)
            return NULL;
        bool is_placeholder = is_member && definitions->len > 1 &&
                              (definition->kind == DEFINITION_INITIAL ||
                               syntax_is(definition->value, SYNTAX_LITERAL, "0"));
        if (!is_placeholder)
            g_ptr_array_add(values, (void *)definition->value);
    }
    return values->len ? g_steal_pointer(&values) : NULL;
}

static const struct syntax *origin_within(const struct syntax *expression, int *hops)
{
    expression = syntax_uncast(expression);
    g_autoptr(GPtrArray) values = (*hops)-- > 0 ? values_of(expression) : NULL;
    const struct syntax *origin = expression;
    for (guint i = 0; values && i < values->len; i++) {
        const struct syntax *next = origin_within(values->pdata[i], hops);
        if (i > 0 && next != origin && !(next->symbol && syntax_equal(next, origin)))
            return expression;
        origin = next;
    }
    return origin;
}

const struct syntax *origin_of(const struct syntax *expression)
{
    int hops = MAX_HOPS * MAX_HOPS;
    return origin_within(expression, &hops);
}

double constant_of(const struct syntax *expression)
{
    int64_t value = 0;

    return flow_constant(expression, &value) ? (double)value : NAN;
}

bool depends_on(const struct syntax *expression, const struct syntax *source)
{
    if (!expression || !source)
        return false;
    g_autoptr(GPtrArray) slice = flow_slice(expression);
    return g_ptr_array_find(slice, source, NULL);
}

const struct syntax *target_of(const struct syntax *value)
{
    while (syntax_is(value->parent, SYNTAX_CAST, NULL))
        value = value->parent;
    const struct syntax *parent = value->parent;
    if (!parent || parent->right != value)
        return NULL;
    if (syntax_is(parent, SYNTAX_ASSIGN, "="))
        return parent->left;
    return parent->kind == SYNTAX_VARIABLE || parent->kind == SYNTAX_MACRO ? parent : NULL;
}

bool is_assigned_to(const struct syntax *use)
{
    return syntax_is(use->parent, SYNTAX_ASSIGN, NULL) && use->parent->left == use;
}

const struct syntax *function_of(const struct syntax *node)
{
    return syntax_enclosing(node, SYNTAX_FUNCTION);
}

const struct syntax *outer_statement(const struct syntax *node)
{
    const struct syntax *function = function_of(node);
    while (function && node && node->parent != function->body)
        node = node->parent;
    return function ? node : NULL;
}

const struct syntax *earlier(const struct syntax *a, const struct syntax *b)
{
    return !a || (b && b->order < a->order) ? b : a;
}
