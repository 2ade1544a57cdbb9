/* Classifies calls, and traces tensors back to their memory. */
#include "rewrites/retile/access.h"

#include "rewrites/support/footprint.h"

enum { MAX_HOPS = 8 };

static const struct polynomial unknown_position = {.is_too_complex = true};

/* Each with the number of arguments of its count form. */
static const struct {
    const char *name;
    size_t arguments;
} elementwise[] = {
    {"Abs", 3},  {"Exp", 3},         {"Ln", 3},         {"Not", 3},       {"Reciprocal", 3},
    {"Relu", 3}, {"Rsqrt", 3},       {"Sqrt", 3},       {"Duplicate", 3}, {"Add", 4},
    {"Adds", 4}, {"AddRelu", 4},     {"And", 4},        {"Axpy", 4},      {"Cast", 4},
    {"Div", 4},  {"FusedMulAdd", 4}, {"LeakyRelu", 4},  {"Max", 4},       {"Maxs", 4},
    {"Min", 4},  {"Mins", 4},        {"Mul", 4},        {"MulAddDst", 4}, {"Muls", 4},
    {"Or", 4},   {"ShiftLeft", 4},   {"ShiftRight", 4}, {"Sub", 4},       {"SubRelu", 4},
};

static const char routines[] =
    COUNTED_ROUTINES " Ceil FasterGelu FasterGeluV2 Floor Frac Round Sign Swish Trunc";

static const char neutral[] =
    "AllocTensor DeQue EnQue FreeTensor Get ReinterpretCast InitBuffer SetGlobalBuffer "
    "GetBlockIdx GetBlockNum PipeBarrier pipe_barrier SetFlag WaitFlag FetchEventID "
    "GetTPipePtr TILING_KEY_IS KERNEL_TASK_TYPE_DEFAULT GET_TILING_DATA "
    "REGISTER_TILING_DEFAULT DataCopyExtParams DataCopyPadExtParams half sqrt";

const struct syntax *copy_global_operand(const struct syntax *copy)
{
    for (size_t i = 0; i < 2; i++) {
        if (syntax_type(syntax_argument(copy, i)).kind == TYPE_GLOBAL_TENSOR)
            return syntax_argument(copy, i);
    }
    return NULL;
}

static bool is_local(const struct syntax *tensor)
{
    return syntax_type(tensor).kind == TYPE_LOCAL_TENSOR;
}

enum call_role call_role(const struct syntax *call)
{
    const struct syntax *operands[2];
    struct quotient quotient;
    if (call->symbol || name_is_in(call->name, neutral) || idiom_is_check(call) ||
        idiom_minimum(call, operands) || idiom_quotient(call, &quotient))
        return CALL_NEUTRAL;
    if (syntax_is(call, SYNTAX_CALL, "DataCopy") || syntax_is(call, SYNTAX_CALL, "DataCopyPad")) {
        if (copy_global_operand(call))
            return CALL_GLOBAL_COPY;
        bool is_within_ub =
            is_local(syntax_argument(call, 0)) && is_local(syntax_argument(call, 1));
        return is_within_ub ? CALL_LOCAL_COPY : CALL_OTHER;
    }
    if (is_api_call(call, "Compare CompareScalar") && call->arguments.count == 5)
        return CALL_COMPARISON;
    /* The third mode uses the same bits of the mask for every repeat. */
    if (is_api_call(call, "Select") && call->arguments.count == 6)
        return name_is_in(origin_of(syntax_argument(call, 4))->name,
                          "VSEL_TENSOR_TENSOR_MODE VSEL_TENSOR_SCALAR_MODE")
                   ? CALL_ELEMENTWISE
                   : CALL_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(elementwise); i++) {
        if (syntax_is(call, SYNTAX_CALL, elementwise[i].name))
            return call->arguments.count == elementwise[i].arguments ? CALL_ELEMENTWISE
                                                                     : CALL_OTHER;
    }
    return borrows_scratch(call) && name_is_in(call->name, routines) ? CALL_ELEMENTWISE
                                                                     : CALL_OTHER;
}

/* The n of "DataCopyExtParams{1, n * sizeof(T), 0, 0, 0}". The 16-bit DataCopyParams could not
 * hold a larger tile. */
static const struct syntax *padded_length(const struct syntax *copy)
{
    const struct syntax *argument = syntax_argument(copy, 2);
    const struct syntax *fields = origin_of(argument);
    int64_t runs = 0;
    if (!fields || !flow_constant(syntax_argument(fields, 0), &runs) || runs != 1 ||
        g_strcmp0(syntax_type(argument).name, "DataCopyExtParams") != 0 ||
        !syntax_repeating_loop(fields))
        return NULL;
    const struct syntax *bytes = origin_of(syntax_argument(fields, 1));
    if (!syntax_is(bytes, SYNTAX_BINARY, "*") || !syntax_repeating_loop(bytes))
        return NULL;
    if (syntax_uncast(bytes->right)->kind == SYNTAX_SIZEOF)
        return bytes->left;
    return syntax_uncast(bytes->left)->kind == SYNTAX_SIZEOF ? bytes->right : NULL;
}

const struct syntax *call_length(const struct syntax *call)
{
    if (syntax_is(call, SYNTAX_CALL, "DataCopyPad"))
        return padded_length(call);
    return syntax_argument(call, call->arguments.count - 1);
}

/* In elements: a sum counts only outside the cast that gives the pointer its type. */
static struct polynomial pointer_position(struct algebra *algebra, const struct syntax *pointer,
                                          int hops)
{
    if (!pointer || hops == 0)
        return unknown_position;
    if (syntax_is(pointer, SYNTAX_BINARY, "+"))
        return polynomial_add(pointer_position(algebra, pointer->left, hops - 1), 1,
                              algebra_value(algebra, pointer->right));
    const struct symbol *symbol = syntax_uncast(pointer)->symbol;
    if (!symbol || syntax_uncast(pointer)->kind != SYNTAX_NAME)
        return unknown_position;
    if (symbol->kind == SYMBOL_PARAMETER && symbol->owner->is_entry)
        return polynomial_number(0);
    g_autoptr(GPtrArray) values = values_of(syntax_uncast(pointer));
    struct polynomial position = unknown_position;
    for (guint i = 0; values && i < values->len; i++) {
        struct polynomial next = pointer_position(algebra, values->pdata[i], hops - 1);
        if ((i > 0 && !polynomial_equal(next, position)) ||
            (next.count && pointer->kind == SYNTAX_CAST))
            return unknown_position;
        position = next;
    }
    return position;
}

struct polynomial pointer_offset(struct algebra *algebra, const struct syntax *pointer)
{
    return pointer_position(algebra, pointer, MAX_HOPS);
}

/* The SetGlobalBuffer call of a tensor that has just one. */
static const struct syntax *binding_of(const struct symbol *tensor)
{
    const struct syntax *binding = NULL;
    for (size_t i = 0; i < tensor->uses.count; i++) {
        const struct syntax *call = syntax_enclosing(tensor->uses.items[i], SYNTAX_CALL);
        if (!syntax_is(call, SYNTAX_CALL, "SetGlobalBuffer") ||
            call->receiver != tensor->uses.items[i])
            continue;
        if (binding)
            return NULL;
        binding = call;
    }
    return binding;
}

static struct polynomial position_within(struct algebra *algebra, const struct syntax *tensor,
                                         int hops)
{
    if (syntax_is(tensor, SYNTAX_INDEX, NULL))
        return polynomial_add(position_within(algebra, tensor->left, hops), 1,
                              algebra_value(algebra, tensor->right));
    if (!syntax_is(tensor, SYNTAX_NAME, NULL) || !tensor->symbol || hops == 0)
        return unknown_position;
    const struct syntax *binding = binding_of(tensor->symbol);
    if (binding)
        return pointer_position(algebra, syntax_argument(binding, 0), MAX_HOPS);
    g_autoptr(GPtrArray) values = values_of(tensor);
    struct polynomial position = unknown_position;
    for (guint i = 0; values && i < values->len; i++) {
        struct polynomial next = position_within(algebra, values->pdata[i], hops - 1);
        if (i > 0 && !polynomial_equal(next, position))
            return unknown_position;
        position = next;
    }
    return position;
}

struct polynomial global_position(struct algebra *algebra, const struct syntax *tensor)
{
    return position_within(algebra, tensor, MAX_HOPS);
}
