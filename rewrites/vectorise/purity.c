/* Functions that only compute, such as a polynomial from a table of coefficients. */
#include "rewrites/vectorise/reader.h"

static bool is_table_within(const struct syntax *pointer, int hops)
{
    const struct symbol *symbol = syntax_is(pointer, SYNTAX_NAME, NULL) ? pointer->symbol : NULL;

    if (!symbol || !symbol->type.is_const || symbol->type.is_gm)
        return false;
    if (symbol->kind != SYMBOL_PARAMETER)
        return symbol->type.is_array && !symbol->type.is_pointer && symbol->kind != SYMBOL_LOCAL;
    EACH (const struct definition, definition, symbol->definitions)
        if (hops == 0 || definition->kind != DEFINITION_ARGUMENT ||
            !is_table_within(definition->value, hops - 1))
            return false;
    return LENGTH(symbol->definitions) > 0;
}

bool is_constant_table(const struct syntax *pointer)
{
    return is_table_within(pointer, MOST_FRAMES);
}

bool is_debug_check(const struct syntax *statement)
{
    const struct syntax *call = statement->kind == SYNTAX_STATEMENT ? statement->left : statement;

    return is_api_call(call, "ASSERT");
}

static bool is_pure_within(const struct symbol *function, int *calls_left)
{
    struct element_access access;

    if (!function->declaration->body || --*calls_left < 0)
        return false;
    EACH_NODE (node, function->declaration->body) {
        if (element_access_of(node, &access) || syntax_is(node, SYNTAX_UNARY, "*") ||
            (node->kind == SYNTAX_INDEX && !is_constant_table(node->left)) ||
            (node->kind == SYNTAX_CALL && node->symbol &&
             !is_pure_within(node->symbol, calls_left)))
            return false;
    }
    return true;
}

bool is_pure_function(const struct symbol *function)
{
    return is_pure_within(function, &(int){MOST_PENDING});
}
