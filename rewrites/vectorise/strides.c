/* Integers that move by a fixed stride from turn to turn. As in flow.h, sizes are taken not to
 * overflow. */
#include "rewrites/vectorise/reader.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/conditions.h"

#include <inttypes.h>

enum { MAX_HOPS = 12, LARGEST_NUMBER = 1 << 30 };

bool stride_is_one(const struct stride *stride)
{
    return stride->times == 1 && stride->count == 0;
}

const char *stride_text(const struct stride *stride)
{
    const char *text =
        stride->times != 1 || !stride->count ? internf("%" PRId64, stride->times) : NULL;

    for (size_t i = 0; i < stride->count; i++)
        text = text ? internf("%s * %s", text, stride->factors[i].text) : stride->factors[i].text;
    return text;
}

bool is_unsigned(const struct syntax *node)
{
    return type_dtypes(syntax_type(node)) & UNSIGNED_DTYPES;
}

static bool is_same_number(const struct syntax *a, const struct syntax *b)
{
    return syntax_equal(syntax_uncast(a), syntax_uncast(b)) || origin_of(a) == origin_of(b);
}

bool stride_add(struct stride *sum, const struct stride *other, int sign)
{
    if (other->times == 0)
        return true;
    if (sum->times == 0) {
        *sum = *other;
        sum->times = 0;
    }
    if (sum->count != other->count)
        return false;
    for (size_t i = 0; i < sum->count; i++)
        if (sum->factors[i].text != other->factors[i].text)
            return false;
    sum->times += sign * other->times;
    return true;
}

/* Is it a size: unsigned, or made of such without taking anything away? */
static bool is_size(const struct syntax *node, int hops)
{
    int64_t number = 0;

    if (!node || hops == 0)
        return false;
    if (is_literal_value(node, &number))
        return number >= 0;
    if (node->kind == SYNTAX_CAST)
        return is_size(node->right, hops - 1);
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "+ * /"))
        return is_size(node->left, hops - 1) && is_size(node->right, hops - 1);
    if (is_unsigned(node) || is_size_call(node) || is_api_call(node, "GetBlockNum GetBlockIdx"))
        return true;
    g_autoptr(GPtrArray) values = values_of(node);

    for (guint i = 0; values && i < values->len; i++)
        if (!is_size(values->pdata[i], hops - 1))
            return false;
    return values;
}

bool is_a_size(const struct syntax *node)
{
    return is_size(node, MAX_HOPS);
}

bool stride_multiply(const struct reader *reader, struct stride *stride, struct expression factor)
{
    int64_t number = 0;

    if (stride->times == 0)
        return true;
    if (variation(reader, factor) & (NOT_UNIFORM | READS_MUTABLE | READS_MEMORY) ||
        syntax_type(factor.node).kind != TYPE_INTEGER)
        return false;
    if (is_literal_value(factor.node, &number) &&
        (number <= 1 || syntax_uncast(factor.node)->kind == SYNTAX_LITERAL)) {
        if (ABS(number) > LARGEST_NUMBER || ABS(stride->times) > LARGEST_NUMBER)
            return false;
        stride->times *= number;
        return true;
    }
    if (stride->count == MOST_FACTORS || !is_size(factor.node, MAX_HOPS))
        return false;
    while (factor.node->kind == SYNTAX_CAST &&
           type_dtypes(syntax_type(factor.node)) & INDEX_DTYPES &&
           type_dtypes(syntax_type(factor.node->right)) & INDEX_DTYPES)
        factor.node = factor.node->right;
    stride->factors[stride->count++] =
        (struct factor){factor.node, spell_as_operand(reader, factor)};
    return true;
}

static bool stride_divide(struct stride *stride, const struct syntax *divisor)
{
    int64_t number = 0;

    for (size_t i = 0; i < stride->count; i++) {
        if (is_same_number(stride->factors[i].node, divisor)) {
            stride->factors[i] = stride->factors[--stride->count];
            return true;
        }
    }
    if (!is_literal_value(divisor, &number) || number < 1 || stride->times % number)
        return false;
    stride->times /= number;
    return true;
}

static bool negative_within(const struct reader *reader, struct expression expression, int hops)
{
    const struct syntax *node = syntax_uncast(expression.node);
    int64_t number = 0;

    if (!node || hops == 0)
        return true;
    if (node->kind == SYNTAX_LITERAL)
        return false;
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "+ * / %"))
        return negative_within(reader, part_of(expression, node->left), hops - 1) ||
               negative_within(reader, part_of(expression, node->right), hops - 1);
    if (node->kind != SYNTAX_NAME && node->kind != SYNTAX_MEMBER)
        return !is_api_call(node, "GetBlockNum GetBlockIdx");
    const struct variable *variable = variable_named(reader, part_of(expression, node));
    const struct symbol *symbol = node->symbol;

    if (variable && variable->value.node && !variable->is_mutable)
        return negative_within(reader, variable->value, hops - 1);
    if (!symbol || symbol->kind != SYMBOL_LOCAL)
        return !is_size(node, MAX_HOPS) && !(is_literal_value(node, &number) && number >= 0);
    EACH (const struct definition, definition, symbol->definitions)
        if (!syntax_is(definition->at, SYNTAX_UNARY, "++") &&
            (syntax_is(definition->at, SYNTAX_ASSIGN, "-=") ||
             negative_within(reader, part_of(expression, definition->value), hops - 1)))
            return true;
    return false;
}

bool may_be_negative(const struct reader *reader, struct expression expression)
{
    return negative_within(reader, expression, MAX_HOPS);
}

static bool is_zero(const struct syntax *node)
{
    int64_t number = 1;

    return is_literal_value(node, &number) && number == 0;
}

/* Division rounds towards zero, so quotients and remainders only repeat on one side of it, or
 * where nothing remains. An unsigned number that has wrapped round does not even then. */
static bool divides_regularly(const struct reader *reader, struct expression division)
{
    const struct syntax *node = division.node;
    const struct syntax *test = node->parent;

    if (!may_be_negative(reader, part_of(division, node->left)))
        return true;
    if (is_unsigned(node))
        return false;
    if (node->name[0] == '%')
        return test->kind == SYNTAX_BINARY && name_is_in(test->name, "== !=") &&
               is_zero(test->right);
    g_autoptr(GArray) conditions = conditions_at(node);

    if (variation(reader, division) & READS_MUTABLE)
        return false;
    EACH (const struct condition, condition, conditions) {
        test = condition->test;
        if (syntax_is(test, SYNTAX_BINARY, condition->holds ? "==" : "!=") &&
            is_zero(test->right) && syntax_is(test->left, SYNTAX_BINARY, "%") &&
            syntax_equal(test->left->left, node->left) &&
            syntax_equal(test->left->right, node->right))
            return true;
    }
    return false;
}

static bool name_stride(const struct reader *reader, struct expression name, int depth,
                        bool by_lane, struct stride *stride)
{
    const struct variable *variable = variable_named(reader, name);
    const struct turning *loop = &reader->loops[depth];

    if (!variable)
        return !(variation(reader, name) & READS_CARRIED);
    if (variable->kind == VARIABLE_COUNTER && variable->depth == depth + 1) {
        *stride = by_lane ? loop->axis->spacing : (struct stride){.times = 1};
        return true;
    }
    if (variable->kind == VARIABLE_ALIAS)
        return stride_of(reader, variable->value, depth, by_lane, stride);
    if (by_lane && !(variation(reader, name) & (1U << loop->axis->index | READS_CARRIED)))
        return true;
    if (variable->kind == VARIABLE_TILE || variable->kind == VARIABLE_FOLDED ||
        variation(reader, name) & READS_CARRIED || (variable->is_mutable && !by_lane))
        return false;
    return variable->depth <= depth || !variable->value.node ||
           stride_of(reader, variable->value, depth, by_lane, stride);
}

static bool binary_stride(const struct reader *reader, struct expression binary, int depth,
                          bool by_lane, struct stride *stride)
{
    struct expression left = part_of(binary, binary.node->left);
    struct expression right = part_of(binary, binary.node->right);
    const char *sign = binary.node->kind == SYNTAX_INDEX ? "+" : binary.node->name;
    struct stride other;

    if (!stride_of(reader, left, depth, by_lane, stride) ||
        !stride_of(reader, right, depth, by_lane, &other))
        return false;
    if (name_is_in(sign, "+ -"))
        return stride_add(stride, &other, sign[0] == '+' ? 1 : -1);
    if (stride->times == 0 && other.times == 0)
        return true;
    if (g_str_equal(sign, "*") && stride->times == 0) {
        *stride = other;
        return stride_multiply(reader, stride, left);
    }
    if (other.times != 0)
        return false;
    if (g_str_equal(sign, "*"))
        return stride_multiply(reader, stride, right);
    if (by_lane && g_ptr_array_find(reader->nest->runs, binary.node, NULL)) {
        *stride = (struct stride){.times = sign[0] == '%'};
        return true;
    }
    if (!name_is_in(sign, "/ %") || !stride_divide(stride, right.node) ||
        !divides_regularly(reader, binary))
        return false;
    if (sign[0] == '%')
        *stride = (struct stride){0};
    return true;
}

/* A function that only returns an offset, as in "return (row * width + column);". */
static bool call_stride(const struct reader *reader, struct expression call, int depth,
                        bool by_lane, struct stride *stride)
{
    const struct syntax *function = call.node->symbol->declaration;
    struct syntax_list body = function->body ? function->body->children : (struct syntax_list){0};
    struct frame frame = {call.node, call.frame, call.frame ? call.frame->depth + 1 : 1};
    struct variable parameters[MOST_PENDING];
    guint count = reader->variables->len;

    if (body.count != 1 || body.items[0]->kind != SYNTAX_RETURN || frame.depth > MOST_FRAMES ||
        call.node->receiver || function->arguments.count != call.node->arguments.count ||
        function->arguments.count > MOST_PENDING)
        return false;
    for (size_t i = 0; i < function->arguments.count; i++) {
        parameters[i] =
            (struct variable){VARIABLE_ALIAS, function->arguments.items[i]->symbol, &frame,
                              .value = part_of(call, call.node->arguments.items[i])};
        g_ptr_array_add(reader->variables, &parameters[i]);
    }
    bool is_linear =
        sees_the_same_names(reader, &frame) &&
        stride_of(reader, (struct expression){body.items[0]->left, &frame}, depth, by_lane, stride);

    g_ptr_array_set_size(reader->variables, (int)count);
    return is_linear;
}

bool stride_of(const struct reader *reader, struct expression expression, int depth, bool by_lane,
               struct stride *stride)
{
    const struct syntax *node = expression.node;
    struct type type = syntax_type(node);
    bool is_view = type.kind == TYPE_GLOBAL_TENSOR || type.kind == TYPE_LOCAL_TENSOR;
    bool is_index = !type.is_pointer && !is_view && type_dtypes(type) & INDEX_DTYPES &&
                    type.kind == TYPE_INTEGER;

    *stride = (struct stride){0};
    if (!node || node->kind == SYNTAX_TYPE || node->kind == SYNTAX_SIZEOF)
        return true;
    if (--*reader->steps_left < 0)
        return false;
    if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_VARIABLE)
        return name_stride(reader, expression, depth, by_lane, stride) &&
               (is_index || is_view || type.is_pointer || stride->times == 0);
    if ((node->kind == SYNTAX_BINARY && (is_index || type.is_pointer)) ||
        (node->kind == SYNTAX_INDEX && is_view))
        return binary_stride(reader, expression, depth, by_lane, stride);
    if (node->kind == SYNTAX_CAST && is_index)
        return stride_of(reader, part_of(expression, node->right), depth, by_lane, stride);
    for (size_t i = 0; i < node->children.count; i++)
        if (!stride_of(reader, part_of(expression, node->children.items[i]), depth, by_lane,
                       stride) ||
            stride->times != 0)
            return node->kind == SYNTAX_CALL && node->symbol && is_index &&
                   call_stride(reader, expression, depth, by_lane, stride);
    return true;
}

bool stride_along(const struct reader *reader, struct expression expression, int axis,
                  struct stride *stride)
{
    *stride = (struct stride){0};
    for (int depth = 0; depth < reader->depth; depth++)
        if (reader->loops[depth].axis && reader->loops[depth].axis->index == axis)
            return stride_of(reader, expression, depth, true, stride) && stride->times >= 0;
    return true;
}
