#include "checkers/facts/spare_passes.h"

#include "checkers/facts/ascendc.h"

#include <math.h>
#include <string.h>

enum { MAX_HOPS = 8 };

/* A member or a parameter may get other values where the model cannot tell, as through a base class
 * that is a template's parameter. */
static const struct syntax *constant_origin(const struct syntax *node)
{
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        const struct symbol *symbol = (node = syntax_uncast(node)) ? node->symbol : NULL;

        if (!symbol || LENGTH(symbol->definitions) != 1 ||
            AT(symbol->definitions, struct definition, 0)->kind != DEFINITION_INITIAL ||
            (symbol->kind != SYMBOL_LOCAL && !symbol->type.is_const))
            break;
        node = AT(symbol->definitions, struct definition, 0)->value;
    }
    return node;
}

double literal_number(const struct syntax *node)
{
    const struct syntax *value = constant_origin(node);
    bool is_negative = syntax_is(value, SYNTAX_UNARY, "-");

    value = is_negative ? constant_origin(value->left) : value;
    if (!syntax_is(value, SYNTAX_LITERAL, NULL) || !g_ascii_isdigit(value->name[0]))
        return NAN;
    char *suffix = NULL;
    double number = g_ascii_strtod(value->name, &suffix);

    if (suffix[strspn(suffix, "fFlLuU")])
        return NAN;
    return is_negative ? -number : number;
}

bool is_moving_call(const struct syntax *call)
{
    return is_api_call(call, "Adds Muls") &&
           literal_number(syntax_argument(call, 2)) == (is_api_call(call, "Muls") ? 1 : 0);
}

const char *scalar_form_of(const struct syntax *call, size_t operand)
{
    if (is_api_call(call, "Add Mul Max Min") && (operand == 1 || operand == 2))
        return internf("%ss", call->name);
    if (operand == 2 && is_api_call(call, "Sub Compare"))
        return is_api_call(call, "Sub") ? "Adds" : "CompareScalar";
    return operand == 3 && is_api_call(call, "Select") &&
                   syntax_is(syntax_argument(call, 4), SYNTAX_NAME, "VSEL_TENSOR_TENSOR_MODE")
               ? "Select"
               : NULL;
}

bool is_addend(const struct syntax *call, size_t operand)
{
    return operand == 1 ? is_api_call(call, "Add") : operand == 2 && is_api_call(call, "Add Sub");
}

const struct syntax *next_call(const struct syntax *call)
{
    const struct syntax *statement = call->parent;
    const struct syntax *block = statement->parent;

    if (statement->kind != SYNTAX_STATEMENT || block->kind != SYNTAX_BLOCK)
        return NULL;
    for (size_t i = statement->position + 1; i < block->children.count; i++) {
        const struct syntax *next = block->children.items[i];

        if (next->kind != SYNTAX_STATEMENT || !is_api_call(next->left, "PipeBarrier pipe_barrier"))
            return next->kind == SYNTAX_STATEMENT ? next->left : NULL;
    }
    return NULL;
}
