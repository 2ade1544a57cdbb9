/* What the accessors of ATen and of the msopgen framework return in a dry run. */
#include "checkers/source/build.h"
#include "checkers/source/dry_state.h"

#include <string.h>

static const struct term unknown;

GArray **value_numbers(const struct value *value)
{
    return LENGTH(value->tensors) ? &AT(value->tensors, struct tensor, 0)->shape
                                  : (GArray **)&value->integers;
}

struct term term_integer(int64_t value)
{
    return (struct term){TERM_INTEGER, .number.value = value};
}

void operand_merge(struct operand *into, const struct operand *from)
{
    for (int i = 0; i < from->count && into->count < MOST_QUANTITIES; i++)
        into->from[into->count++] = from->from[i];
}

static struct term chosen(int64_t value, enum quantity_kind kind, guint argument, guint index)
{
    return (struct term){TERM_INTEGER, .number = {value, .count = 1, {{kind, argument, index}}}};
}

static const struct value *value_of(const struct dry_state *state, struct term argument)
{
    return AT(state->arguments, struct value, argument.number.value);
}

static struct term count_of(const struct dry_state *state, struct term argument)
{
    return chosen(LENGTH(*value_numbers(value_of(state, argument))), QUANTITY_COUNT,
                  (guint)argument.number.value, 0);
}

static void note(struct dry_state *state, const struct syntax *node, struct term left,
                 struct term right)
{
    struct dry_run *run = &state->run;
    gsize place = state->path * 31 + node->order;

    if (left.number.count + right.number.count == 0 || run->refuses)
        return;
    if (left.number.count == 1 && left.number.from[0].kind == QUANTITY_NUMBER)
        place = place * 31 + left.number.from[0].index;
    run->progress += g_hash_table_add(state->compared, GSIZE_TO_POINTER(place));
    memmove(run->last + 1, run->last, sizeof run->last - sizeof run->last[0]);
    run->last[0] = (struct comparison){{left.number, right.number}};
}

static struct term compare_shapes(struct dry_state *state, const struct syntax *node,
                                  struct term left, struct term right)
{
    struct term count = count_of(state, left);
    struct term equal = dry_compare(state, node, "==", count, count_of(state, right));

    for (int64_t i = 0; equal.number.value && i < count.number.value; i++)
        equal = dry_compare(state, node, "==", dry_item(state, node, left, term_integer(i)),
                            dry_item(state, node, right, term_integer(i)));
    return equal;
}

struct term dry_compare(struct dry_state *state, const struct syntax *node, const char *sign,
                        struct term left, struct term right)
{
    struct term result = term_integer(0);

    if (left.kind == TERM_ARGUMENT && right.kind == TERM_ARGUMENT) {
        result = compare_shapes(state, node, left, right);
        result.number.value ^= same(sign, "!=");
        return result;
    }
    if (left.kind == TERM_NULL || right.kind == TERM_NULL)
        result.number.value = (left.kind == right.kind) == same(sign, "==");
    else if (left.kind != TERM_INTEGER || right.kind != TERM_INTEGER ||
             !integer_binary(sign, left.number.value, right.number.value, &result.number.value))
        return unknown;
    note(state, node, left, right);
    operand_merge(&result.number, &left.number);
    operand_merge(&result.number, &right.number);
    return result;
}

struct term dry_argument(const struct dry_state *state, guint position)
{
    if (position >= LENGTH(state->arguments))
        return unknown;
    const struct value *value = AT(state->arguments, struct value, position);

    switch (value->kind) {
    case VALUE_NONE:
        return (struct term){TERM_NULL, .number = chosen(0, QUANTITY_COUNT, position, 0).number};
    case VALUE_INT:
    case VALUE_BOOL:
        return chosen(*AT(value->integers, int64_t, 0), QUANTITY_NUMBER, position, 0);
    case VALUE_TENSOR:
    case VALUE_INT_LIST:
        return (struct term){TERM_ARGUMENT, .number.value = position};
    default:
        return unknown;
    }
}

struct term dry_constant(const char *name)
{
    const char *bare = g_str_has_prefix(name, "DT_") ? name + 3 : name + (name[0] == 'k');
    enum optim_dtype dtype;

    if (is_among(name, "nullptr NULL nullopt"))
        return (struct term){.kind = TERM_NULL};
    if (is_among(name, "GRAPH_SUCCESS SUCCESS"))
        return term_integer(0);
    if (is_among(name, "GRAPH_FAILED GRAPH_PARAM_INVALID FAILED"))
        return term_integer(G_MAXUINT32);
    if (is_among(bare, "Byte Char"))
        return term_integer(same(bare, "Byte") ? OPTIM_UINT8 : OPTIM_INT8);
    return dtype_parse(bare, &dtype) ? term_integer(dtype) : unknown;
}

struct term dry_item(struct dry_state *state, const struct syntax *node, struct term argument,
                     struct term index)
{
    if (argument.kind != TERM_ARGUMENT || index.kind != TERM_INTEGER)
        return unknown;
    const GArray *numbers = *value_numbers(value_of(state, argument));
    int64_t at = index.number.value, count = LENGTH(numbers);

    if (at >= count || at < -count) {
        index.number.value = at < 0 ? -at : at + 1;
        note(state, node, count_of(state, argument), index);
        state->run.refuses = true;
        return unknown;
    }
    at += at < 0 ? count : 0;
    return chosen(*AT(numbers, int64_t, at), QUANTITY_NUMBER, (guint)argument.number.value,
                  (guint)at);
}

static struct term elements_of(const struct dry_state *state, struct term argument)
{
    const GArray *shape = *value_numbers(value_of(state, argument));
    struct term elements = term_integer(shape_elements(shape));

    for (guint i = LENGTH(shape); i-- > 0;) {
        struct term size = chosen(0, QUANTITY_NUMBER, (guint)argument.number.value, i);

        operand_merge(&elements.number, &size.number);
    }
    struct term rank = count_of(state, argument);

    operand_merge(&elements.number, &rank.number);
    return elements;
}

static struct term of_argument(struct dry_state *state, const struct syntax *call,
                               struct term argument, struct term first)
{
    const struct value *value = value_of(state, argument);
    const char *name = call->name;

    if (is_among(name, "GetStorageShape GetOriginShape GetShape GetData sizes vec value contiguous "
                       "clone options"))
        return argument;
    if (call->arguments.count > 0)
        return is_among(name, "GetDim size at") ? dry_item(state, call, argument, first) : unknown;
    if (is_among(name, "GetDimNum GetSize dim ndimension size"))
        return count_of(state, argument);
    if (is_among(name, "GetShapeSize numel"))
        return elements_of(state, argument);
    if (is_among(name, "front back"))
        return dry_item(state, call, argument, term_integer(same(name, "back") ? -1 : 0));
    if (!value->tensors)
        return unknown;
    enum optim_dtype dtype = AT(value->tensors, struct tensor, 0)->dtype;

    if (is_among(name, "GetDataType scalar_type dtype"))
        return chosen(dtype, QUANTITY_DTYPE, (guint)argument.number.value, 0);
    return is_among(name, "element_size itemsize") ? term_integer((int64_t)dtype_size(dtype))
                                                   : unknown;
}

static struct term of_context(const struct dry_state *state, const char *name, guint index)
{
    if (is_among(name, "GetAttrPointer GetInt GetBool GetListInt")) {
        struct term attribute = dry_argument(state, state->input_count + index);

        attribute.is_pointer = true;
        return attribute.kind == TERM_NULL ? unknown : attribute; /* the OpDef knows a default */
    }
    bool is_input = is_among(
        name,
        "GetInputShape GetInputTensor GetInputDesc GetOptionalInputShape GetOptionalInputTensor "
        "GetOptionalInputDesc GetRequiredInputShape GetRequiredInputTensor GetRequiredInputDesc");

    return is_input && index < state->input_count ? dry_argument(state, index) : unknown;
}

struct term dry_accessor(struct dry_state *state, const struct syntax *call, struct term receiver,
                         struct term first)
{
    if (is_among(call->name, "has_value defined") && receiver.kind != TERM_UNKNOWN)
        return dry_compare(state, call, "!=", receiver, (struct term){.kind = TERM_NULL});
    if (receiver.kind == TERM_ARGUMENT)
        return of_argument(state, call, receiver, first);
    if (is_among(call->name, "value value_or") && receiver.kind != TERM_UNKNOWN)
        return receiver.kind == TERM_NULL ? first : receiver;
    if (is_among(call->name, "EnsureNotScalar likely unlikely"))
        return first;
    return first.kind == TERM_INTEGER && first.number.value >= 0 &&
                   g_str_has_prefix(call->name, "Get")
               ? of_context(state, call->name, (guint)first.number.value)
               : unknown;
}
