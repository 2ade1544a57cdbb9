/* Reads the expressions of a loop that only stores. */
#include "rewrites/vectorise/in_place_loop.h"

static bool is_local_to(const struct syntax *node, const struct syntax *loop)
{
    return node->kind == SYNTAX_NAME && node->symbol &&
           syntax_contains(loop, node->symbol->declaration);
}

static bool may_have_effect(const struct syntax *node)
{
    return node->in_macro || node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_UNKNOWN ||
           node->kind == SYNTAX_LAMBDA ||
           (node->kind == SYNTAX_UNARY && !name_is_in(node->name, "+ - ~ !")) ||
           (node->kind == SYNTAX_CALL && !is_api_call(node, "GetValue ToFloat ToBfloat16"));
}

bool is_fixed_in(const struct syntax *expression, const struct syntax *loop)
{
    EACH_NODE (node, expression)
        if (is_local_to(node, loop) || may_have_effect(node) || is_api_call(node, "GetValue") ||
            node->kind == SYNTAX_INDEX)
            return false;
    return true;
}

bool is_harmless_in(const struct syntax *expression, const struct syntax *loop)
{
    EACH_NODE (node, expression)
        if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "/ %") &&
            syntax_type(node).kind != TYPE_FLOAT && node->right->kind != SYNTAX_SIZEOF &&
            !(constant_of(node->right) > 0))
            return false;
    return is_fixed_in(expression, loop);
}

bool counts_from_zero(const struct syntax *loop, const struct syntax *outermost,
                      struct counting *counting)
{
    return counting_of(loop, counting) && syntax_is(loop->init, SYNTAX_DECLARATION, NULL) &&
           !counting->step && constant_of(counting->first) == 0 &&
           (loop->condition->left->kind == SYNTAX_NAME ||
            loop->condition->left == counting->limit) &&
           is_fixed_in(counting->limit, outermost);
}

bool only_names_values(const struct syntax *statement)
{
    struct element_access access;

    if (statement->kind != SYNTAX_DECLARATION)
        return false;
    EACH_NODE (node, statement) {
        const struct symbol *symbol = node->kind == SYNTAX_VARIABLE ? node->symbol : NULL;

        if (may_have_effect(node) && !(element_access_of(node, &access) && !access.is_write))
            return false;
        if (node->kind == SYNTAX_VARIABLE &&
            (!symbol || !node->right || LENGTH(symbol->definitions) != 1 ||
             symbol->type.is_reference || symbol->type.is_array || symbol->type.is_pointer))
            return false;
    }
    return !g_str_has_prefix(syntax_text(statement), "static");
}

static struct number_type type_behind(const struct syntax *node)
{
    return number_type_of(node->file->model, syntax_type(node));
}

/* The operand of a cast, or the value of one of the loop's names but a counter; else NULL. */
static const struct syntax *one_step_behind(const struct syntax *node, const struct syntax *loop)
{
    if (node->kind == SYNTAX_CAST)
        return node->right;
    return is_local_to(node, loop) && LENGTH(node->symbol->definitions) == 1 &&
                   !syntax_contains(node->symbol->declaration, node)
               ? node->symbol->declaration->right
               : NULL;
}

const struct syntax *index_behind(const struct syntax *expression, const struct syntax *loop)
{
    while (expression && !is_fixed_in(expression, loop) && one_step_behind(expression, loop) &&
           is_position(type_behind(expression)))
        expression = one_step_behind(expression, loop);
    return expression;
}

const struct syntax *value_behind(const struct syntax *expression, const struct syntax *loop,
                                  struct number_type type)
{
    while (!is_fixed_in(expression, loop) && one_step_behind(expression, loop) &&
           is_same_type(type_behind(expression), type))
        expression = one_step_behind(expression, loop);
    return expression;
}

bool is_counter(const struct syntax *expression, const struct counting *counting,
                const struct syntax *outermost)
{
    expression = index_behind(expression, outermost);
    return syntax_is(expression, SYNTAX_NAME, NULL) && expression->symbol == counting->counter;
}

bool is_local_store(const struct syntax *statement, struct element_access *store)
{
    const struct syntax *change = statement->kind == SYNTAX_STATEMENT ? statement->left : NULL;

    return change && !change->in_macro &&
           element_access_of(syntax_is(change, SYNTAX_ASSIGN, "=") ? change->left : change,
                             store) &&
           store->is_write && !store->is_global && store->index && stored_value(store);
}

struct number_type element_type(const struct syntax *tensor, const struct syntax *place)
{
    struct type type = syntax_type(syntax_type(tensor).element);
    struct number_type number = type_behind(tensor);
    const struct symbol *function = function_of(place)->symbol;

    if (type.kind == TYPE_PARAMETER && type.symbol->owner != function &&
        type.symbol->owner != function->owner)
        number.name = NULL;
    return number;
}

bool is_same_type(struct number_type a, struct number_type b)
{
    return a.name && g_strcmp0(a.name, b.name) == 0;
}

bool fits_vector_lanes(struct number_type type)
{
    const unsigned lanes = NARROW_FLOATS | DTYPE_BIT(OPTIM_FLOAT32) | DTYPE_BIT(OPTIM_INT16) |
                           DTYPE_BIT(OPTIM_UINT16) | DTYPE_BIT(OPTIM_INT32) |
                           DTYPE_BIT(OPTIM_UINT32);

    return type.name && type.dtypes && !(type.dtypes & ~lanes);
}

const char *quote_bare(struct patch *patch, const struct syntax *node)
{
    patch_quote(patch, node);
    return syntax_text(node);
}

const char *quote_as(struct patch *patch, const struct syntax *value, struct number_type type)
{
    const char *text = quote_bare(patch, value);

    return is_same_type(type_behind(value), type) && syntax_uncast(value)->kind != SYNTAX_BINARY &&
                   (value->kind != SYNTAX_LITERAL || is_float32(type) ||
                    (type.dtypes == DTYPE_BIT(OPTIM_INT32) && !strpbrk(text, "uUlLxX")))
               ? text
               : internf("static_cast<%s>(%s)", type.name, text);
}
