#include "rewrites/spread/spelling.h"

#include "base/text.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

#include <inttypes.h>
#include <string.h>

static bool is_hidden(const struct syntax *name, const struct syntax *scope)
{
    if (g_str_has_prefix(syntax_text(name), "this"))
        return false;
    EACH_NODE (node, scope)
        if (node->kind == SYNTAX_VARIABLE && node->symbol != name->symbol &&
            name_is_in(node->name, name->name))
            return true;
    return false;
}

/* Does it mean the same just before the loop, and anywhere in it? */
static bool is_settled(const struct visit *loop, const struct syntax *expression)
{
    const struct syntax *function = function_of(loop->loop);
    bool is_in_loop = syntax_contains(loop->loop, expression);

    EACH_NODE (node, expression) {
        const struct symbol *symbol = node->symbol;

        if (node->in_macro || node->kind == SYNTAX_CALL || node->kind == SYNTAX_ASSIGN ||
            node->kind == SYNTAX_INDEX || node->kind == SYNTAX_UNARY)
            return false;
        if (node->kind != SYNTAX_NAME)
            continue;
        if (!symbol || g_ptr_array_find(loop->written, symbol, NULL) ||
            syntax_contains(loop->loop, symbol->declaration) ||
            (symbol->type.is_reference && symbol->type.kind == TYPE_INTEGER) ||
            is_hidden(node, is_in_loop ? loop->loop : function) ||
            (!is_in_loop &&
             (symbol->kind != SYMBOL_MEMBER || symbol->owner != function->symbol->owner)))
            return false;
    }
    return true;
}

static size_t degree_of(struct sum sum)
{
    size_t degree = 0;

    EACH_ATOM (id, &sum)
        degree++;
    return degree;
}

/* A constant stands only for all of a number, since part of one may be equal to it by chance. */
static const struct reading *largest_factor(const struct outline *outline, const struct visit *loop,
                                            struct sum size)
{
    const struct reading *best = NULL;

    EACH (const struct reading, reading, outline->readings) {
        size_t degree = degree_of(reading->value);

        if (visit_holds(loop, reading->visit) && (!best || degree > degree_of(best->value)) &&
            (degree ? !sum_divide(size, reading->value).is_lost
                    : sum_equal(size, reading->value)) &&
            is_settled(loop, reading->node))
            best = reading;
    }
    return best;
}

/* "(width + 1)", the stride of a diagonal. */
static const char *spell_shifted(const struct outline *outline, const struct visit *loop,
                                 struct sum size)
{
    int64_t shift = 0;

    EACH (const struct reading, reading, outline->readings)
        if (visit_holds(loop, reading->visit) &&
            sum_is_number(sum_subtract(size, reading->value), &shift) && shift > 0 &&
            is_settled(loop, reading->node))
            return internf("(%s + %" PRId64 ")", syntax_text(reading->node), shift);
    return NULL;
}

const char *spell_size(const struct outline *outline, const struct visit *loop, struct sum size)
{
    g_autoptr(GArray) factors = NULL;
    int64_t number = 0;

    while (!sum_is(size, 1) && !sum_is(size, 0)) {
        const struct reading *factor = largest_factor(outline, loop, size);

        if (!factor)
            break;
        strings_add(&factors, syntax_text(factor->node));
        size = sum_divide(size, factor->value);
    }
    if (!sum_is_number(size, &number))
        return factors ? NULL : spell_shifted(outline, loop, size);
    if (number != 1 || !factors)
        strings_add(&factors, internf("%" PRId64, number));
    return strings_join(factors, " * ");
}

const char *spell_test(const struct visit *loop, const struct syntax *test)
{
    return is_settled(loop, test) ? syntax_text(test) : NULL;
}

const char *spell_operand(const struct outline *outline, const struct visit *loop,
                          const struct syntax *expression, struct sum size)
{
    if (is_settled(loop, expression))
        return syntax_operand_text(expression);
    const char *product = spell_size(outline, loop, size);

    return product && strchr(product, ' ') ? internf("(%s)", product) : product;
}
