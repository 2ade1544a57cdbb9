#include "rewrites/knobs/roles.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"

#include <string.h>

/* The node that uses the value of `node`, casts and braces aside; `operand` gets its child. */
static const struct syntax *user_of(const struct syntax *node, const struct syntax **operand)
{
    while (node->parent->kind == SYNTAX_CAST ||
           (node->parent->kind == SYNTAX_LIST && node->parent->arguments.count == 1))
        node = node->parent;
    *operand = node;
    return node->parent;
}

const struct symbol *symbol_defined_by(const struct syntax *place)
{
    const struct syntax *user = user_of(place, &place);

    if (user->right != place)
        return NULL;
    if (syntax_is(user, SYNTAX_ASSIGN, "="))
        return user->left->symbol;
    return user->kind == SYNTAX_VARIABLE || user->kind == SYNTAX_MACRO ? user->symbol : NULL;
}

static bool is_alternative(const struct syntax *node)
{
    const struct syntax *user = user_of(node, &node);

    if (user->kind == SYNTAX_CONDITIONAL)
        return user->condition != node;
    if (syntax_is(user, SYNTAX_ASSIGN, "=") || user->kind == SYNTAX_VARIABLE)
        return user->right == node && symbol_defined_by(node) &&
               LENGTH(symbol_defined_by(node)->definitions) > 1;
    return false;
}

static bool is_divisor(const struct syntax *node)
{
    const struct syntax *user = user_of(node, &node);

    if (user->kind == SYNTAX_CALL)
        return user->arguments.count == 2 && syntax_argument(user, 1) == node && !user->receiver &&
               !strcasestr(user->name, "min") && !strcasestr(user->name, "max");
    if (syntax_is(user, SYNTAX_BINARY, "-") && user->left == node) /* "& ~(unit - 1)" */
        return syntax_is(user->parent, SYNTAX_UNARY, "~");
    return user->right == node &&
           (syntax_is(user, SYNTAX_BINARY, "/") || syntax_is(user, SYNTAX_BINARY, "%"));
}

/* Either side of "32 / elementSize", or either 32 of "n / 32 * 32". */
static bool is_hardware_unit(const struct syntax *node)
{
    const struct syntax *user = user_of(node, &node);
    const struct syntax *quotient = NULL;
    int64_t value = 0;

    if (syntax_is(user, SYNTAX_BINARY, "*") && user->right == node &&
        syntax_is(user->left, SYNTAX_BINARY, "/") && syntax_equal(user->left->right, node))
        return is_hardware_unit(user->left->right);
    if (!syntax_is(user, SYNTAX_BINARY, "/"))
        return false;
    if (flow_constant(user->left, &value) && value == CHIP_BLOCK_BYTES)
        return true;
    const struct syntax *product = user_of(user, &quotient);

    return user->right == node && syntax_is(product, SYNTAX_BINARY, "*") &&
           syntax_equal(product->right, node) && flow_constant(node, &value) &&
           value <= CHIP_BLOCK_BYTES;
}

/* Does `test` hold of the number itself, or of a use of the constant that it defines? */
static bool is_used_as(const struct syntax *place, bool (*test)(const struct syntax *use))
{
    const struct symbol *symbol = symbol_defined_by(place);

    for (size_t i = 0; symbol && LENGTH(symbol->definitions) == 1 && i < symbol->uses.count; i++)
        if (test(symbol->uses.items[i]))
            return true;
    return test(place);
}

/* Another value would make such a name untrue, or break what relies on it. */
static bool is_named_as_a_unit(const struct syntax *place)
{
    const struct symbol *symbol = symbol_defined_by(place);

    return symbol && symbol->type.is_const &&
           (name_has(symbol->name, "cache") || name_has(symbol->name, "align") ||
            name_has(symbol->name, "grain") || name_has(symbol->name, "reserve") ||
            name_has(symbol->name, "per_rep") || name_has(symbol->name, "perrep"));
}

/* As NUM_64 is. */
static bool is_named_for_its_value(const struct syntax *place, int64_t value)
{
    const struct symbol *symbol = symbol_defined_by(place);
    const char *digits = symbol ? strpbrk(symbol->name, "0123456789") : NULL;

    return digits && strcmp(digits, internf("%" G_GINT64_FORMAT, value)) == 0;
}

/* What the host keeps back of UB may be for a need that no case shows, and gains next to nothing.
 */
static bool is_reserve(const struct syntax *node)
{
    const struct syntax *user = user_of(node, &node);

    return (syntax_is(user, SYNTAX_BINARY, "-") || syntax_is(user, SYNTAX_ASSIGN, "-=")) &&
           user->right == node && !syntax_is_kernel(user) &&
           flow_from_call(user->left, "GetCoreMemSize");
}

/* The bytes of a dtype are a fact, also where a variable holds them. */
static bool is_named_as_an_element_size(const struct syntax *place, int64_t value)
{
    const struct symbol *symbol = symbol_defined_by(place);

    return symbol && value <= (int64_t)sizeof(int64_t) &&
           (name_has(symbol->name, "size") || name_has(symbol->name, "len") ||
            name_has(symbol->name, "byte")) &&
           !name_has(symbol->name, "tile") && !name_has(symbol->name, "block") &&
           !name_has(symbol->name, "chunk");
}

/* As in "if (cores == 0) cores = 1;". */
static bool is_fallback(const struct syntax *place, int64_t value)
{
    const struct symbol *symbol = symbol_defined_by(place);

    return value == 1 && symbol && LENGTH(symbol->definitions) > 1;
}

/* Is it where a sum or a product starts, as the 1 of "total = 1; ... total *= size;"? */
static bool starts_an_accumulator(const struct syntax *place)
{
    const struct symbol *symbol = symbol_defined_by(place);

    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL) {
        const struct syntax *step =
            definition->kind == DEFINITION_UPDATE ? definition->at : definition->value;
        bool reads_itself = definition->kind == DEFINITION_UPDATE ||
                            (step && ((step->left && step->left->symbol == symbol) ||
                                      (step->right && step->right->symbol == symbol)));

        if (reads_itself && name_is_in(step->name, "*= += ++ * +"))
            return true;
    }
    return false;
}

bool number_divides(const struct syntax *place)
{
    return is_used_as(place, is_divisor);
}

static bool is_compared(const struct syntax *node)
{
    return !syntax_is_kernel(node) && idiom_is_ordering(user_of(node, &node));
}

bool number_is_compared(const struct syntax *place)
{
    return is_used_as(place, is_compared);
}

bool number_is_alternative(const struct syntax *place)
{
    return is_used_as(place, is_alternative);
}

bool number_is_given(const struct syntax *place, int64_t value)
{
    return is_used_as(place, is_hardware_unit) || is_named_as_a_unit(place) ||
           is_named_for_its_value(place, value) || is_named_as_an_element_size(place, value) ||
           is_fallback(place, value) || starts_an_accumulator(place) ||
           is_used_as(place, is_reserve);
}
