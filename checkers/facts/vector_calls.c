#include "checkers/facts/vector_calls.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

enum { BLOCK_FLOATS = CHIP_BLOCK_BYTES / 4 };

static const char two_operands[] = "Abs Duplicate Exp Ln Not Reciprocal Relu Rsqrt Sqrt";
static const char three_operands[] =
    "Add AddRelu Adds And Axpy Cast Div FusedMulAdd FusedMulAddRelu LeakyRelu Max Maxs Min Mins "
    "Mul MulAddDst Muls Or ReduceMax ReduceMin ReduceSum ShiftLeft ShiftRight Sub SubRelu";

static bool is_tensor(const struct syntax *node)
{
    enum type_kind kind = syntax_type(node).kind;
    return kind == TYPE_LOCAL_TENSOR || kind == TYPE_GLOBAL_TENSOR;
}

static bool is_number(const struct syntax *node)
{
    struct type type = syntax_type(node);
    return (type.kind == TYPE_INTEGER || type.kind == TYPE_FLOAT) && !type.is_array &&
           !type.is_pointer;
}

bool vector_call_of(const struct syntax *node, struct vector_call *vector)
{
    if (!syntax_is(node, SYNTAX_CALL, NULL) || node->symbol || node->receiver ||
        node->arguments.count < 3 || is_number(syntax_argument(node, 0)))
        return false;

    size_t given = node->arguments.count;
    size_t operands = name_is_in(node->name, two_operands)       ? 2
                      : name_is_in(node->name, three_operands)   ? 3
                      : name_is_in(node->name, COUNTED_ROUTINES) ? given - 1
                                                                 : given;
    const struct syntax *next = syntax_argument(node, operands);

    if (!next || is_tensor(next) || syntax_type(next).is_pointer ||
        (g_str_has_prefix(node->name, "Reduce") && node->template_arguments.count > 1))
        return false;
    *vector = (struct vector_call){.call = node, .operands = operands};
    if (given < operands + 3) {
        vector->count = next;
    } else {
        vector->mask = next;
        vector->repeats = syntax_argument(node, operands + 1);
    }
    return true;
}

bool is_narrow_vector_call(const struct syntax *node)
{
    struct vector_call vector;
    int64_t count = 0;

    return vector_call_of(node, &vector) && flow_constant(vector.count, &count) && count > 0 &&
           count <= BLOCK_FLOATS;
}

bool is_bulk_call(const struct syntax *node)
{
    struct vector_call vector;

    if (!syntax_is(node, SYNTAX_CALL, NULL) || node->symbol)
        return false;
    if (vector_call_of(node, &vector))
        return !is_narrow_vector_call(node);
    if (node->receiver)
        return name_is_in(node->name, "Iterate IterateAll IterateBatch GetTensorC");
    return name_is_in(node->name, "DataCopy DataCopyPad") ||
           (is_tensor(syntax_argument(node, 0)) &&
            !name_is_in(node->name, "DataCacheCleanAndInvalid DumpTensor"));
}
