/* The vector operations of an A2 core. C and C++.
 *
 * The kernel headers make a function template of each row and refuse the types that it does not
 * list; the device takes its arithmetic and its cost class from the same row. The types are those
 * that the operation's page in the Ascend C API reference gives for Atlas A2. */
#pragma once

#include "base/dtype_id.h"

#define OPTIM_TYPE(dtype) (1U << OPTIM_##dtype)

/* Sets of element types, each with its name in a compile error. */
#define OPTIM_REALS (OPTIM_TYPE(FLOAT16) | OPTIM_TYPE(FLOAT32))
#define OPTIM_REALS_TEXT "half or float"
#define OPTIM_REALS_AND_INT32 (OPTIM_REALS | OPTIM_TYPE(INT32))
#define OPTIM_REALS_AND_INT32_TEXT "half, float or int32_t"
#define OPTIM_NUMBERS (OPTIM_REALS_AND_INT32 | OPTIM_TYPE(INT16))
#define OPTIM_NUMBERS_TEXT "half, float, int16_t or int32_t"
#define OPTIM_WORDS (OPTIM_NUMBERS | OPTIM_TYPE(BFLOAT16) | OPTIM_TYPE(UINT16) | OPTIM_TYPE(UINT32))
#define OPTIM_WORDS_TEXT "16-bit and 32-bit types"
#define OPTIM_REALS_AND_INT16 (OPTIM_REALS | OPTIM_TYPE(INT16))
#define OPTIM_REALS_AND_INT16_TEXT "half, float or int16_t"
#define OPTIM_SHORTS (OPTIM_TYPE(INT16) | OPTIM_TYPE(UINT16))
#define OPTIM_SHORTS_TEXT "int16_t or uint16_t"
#define OPTIM_INTEGERS (OPTIM_SHORTS | OPTIM_TYPE(INT32) | OPTIM_TYPE(UINT32))
#define OPTIM_INTEGERS_TEXT "16-bit and 32-bit integers"
#define OPTIM_UNSIGNED (OPTIM_TYPE(UINT16) | OPTIM_TYPE(UINT32))
#define OPTIM_UNSIGNED_TEXT "uint16_t or uint32_t"
#define OPTIM_HALVES OPTIM_TYPE(FLOAT16)
#define OPTIM_HALVES_TEXT "half"
#define OPTIM_BYTES (OPTIM_TYPE(INT8) | OPTIM_TYPE(UINT8))

/* Sets of narrowing conversions, as tests of a source type and a destination type. */
#define OPTIM_GOES(from, to, sources, destinations) ((sources) >> (from) & (destinations) >> (to)&1)
#define OPTIM_RECTIFIED(from, to)                                                                  \
    (OPTIM_GOES(from, to, OPTIM_HALVES | OPTIM_TYPE(INT16), OPTIM_TYPE(INT8)) ||                   \
     OPTIM_GOES(from, to, OPTIM_TYPE(FLOAT32), OPTIM_HALVES))
#define OPTIM_RECTIFIED_TEXT "half or int16_t to int8_t, and float to half"
#define OPTIM_QUANTISED(from, to) OPTIM_GOES(from, to, OPTIM_HALVES, OPTIM_BYTES)
#define OPTIM_QUANTISED_TEXT "half to int8_t or uint8_t"
#define OPTIM_SCALED(from, to) OPTIM_GOES(from, to, OPTIM_TYPE(INT32), OPTIM_HALVES)
#define OPTIM_SCALED_TEXT "int32_t to half"
#define OPTIM_REQUANTISED(from, to)                                                                \
    (OPTIM_SCALED(from, to) || OPTIM_GOES(from, to, OPTIM_TYPE(INT16), OPTIM_BYTES))
#define OPTIM_REQUANTISED_TEXT "int16_t to int8_t or uint8_t, and int32_t to half"

/* The operands of an operation, after the destination. */
enum optim_form {
    OPTIM_FORM_UNARY,      /* a tensor */
    OPTIM_FORM_BINARY,     /* two tensors */
    OPTIM_FORM_SCALAR,     /* a tensor and a scalar */
    OPTIM_FORM_ACCUMULATE, /* a tensor and a scalar; the destination is read too */
    OPTIM_FORM_FILL,       /* a scalar */
    OPTIM_FORM_CAST,       /* a tensor of another type: see OPTIM_CASTS */
    OPTIM_FORM_SUM,        /* a tensor to reduce, and a work tensor that stays unused */
    OPTIM_FORM_EXTREME,    /* a tensor to reduce, and a work tensor */
    OPTIM_FORM_LOGIC,      /* two tensors, whose count is in 16-bit units whatever their type */
    OPTIM_FORM_SHIFT,      /* a tensor and a number of bits */
    OPTIM_FORM_PRODUCT,    /* two tensors, perhaps narrower; the destination is read too */
    OPTIM_FORM_FUSED,      /* two tensors; the destination is read too */
    OPTIM_FORM_NARROWING,  /* two tensors of a wider type; the row names a set of conversions */
    OPTIM_FORM_REQUANTISE, /* a tensor of int16_t, whose results fill half of each block */
    OPTIM_FORM_COPY,       /* a tensor; no count form */
    OPTIM_FORM_COMPARE,    /* a tensor, and a tensor or a scalar; the destination gets bits */
    OPTIM_FORM_SELECT,     /* bits, a tensor, and a tensor or a scalar */
    OPTIM_FORM_GATHER,     /* a tensor, and offsets into it */
    OPTIM_FORM_PER_REPEAT, /* a tensor, reduced to a result for each repeat; no count form */
    OPTIM_FORM_PER_BLOCK,  /* the same for each block */
    OPTIM_FORM_PER_PAIR,   /* the same for each two neighbours */
};

/* X(name, form, types, cost, function of float lanes, function of integer lanes). Where the
 * destination is read too, the function is what follows the product. */
/* clang-format off */
#define OPTIM_ARITHMETIC(X)                                                                        \
    X(Add,             BINARY,     NUMBERS,         SIMPLE,         add,           add_integers)   \
    X(Sub,             BINARY,     NUMBERS,         SIMPLE,         subtract,      sub_integers)   \
    X(Mul,             BINARY,     NUMBERS,         SIMPLE,         multiply,      mul_integers)   \
    X(Div,             BINARY,     REALS,           DIVIDE,         divide,        none)           \
    X(Max,             BINARY,     NUMBERS,         SIMPLE,         maximum,       max_integers)   \
    X(Min,             BINARY,     NUMBERS,         SIMPLE,         minimum,       min_integers)   \
    X(Adds,            SCALAR,     NUMBERS,         SIMPLE,         add,           add_integers)   \
    X(Muls,            SCALAR,     NUMBERS,         SIMPLE,         multiply,      mul_integers)   \
    X(Maxs,            SCALAR,     NUMBERS,         SIMPLE,         maximum,       max_integers)   \
    X(Mins,            SCALAR,     NUMBERS,         SIMPLE,         minimum,       min_integers)   \
    X(LeakyRelu,       SCALAR,     REALS,           SIMPLE,         leaky_relu,    none)           \
    X(Axpy,            ACCUMULATE, REALS,           SIMPLE,         add,           none)           \
    X(Abs,             UNARY,      REALS,           SIMPLE,         absolute,      none)           \
    X(Relu,            UNARY,      REALS_AND_INT32, SIMPLE,         relu,          relu_integers)  \
    X(Exp,             UNARY,      REALS,           TRANSCENDENTAL, exponential,   none)           \
    X(Ln,              UNARY,      REALS,           TRANSCENDENTAL, logarithm,     none)           \
    X(Sqrt,            UNARY,      REALS,           TRANSCENDENTAL, square_root,   none)           \
    X(Rsqrt,           UNARY,      REALS,           SIMPLE,         rough_rsqrt,   none)           \
    X(Reciprocal,      UNARY,      REALS,           SIMPLE,         rough_inverse, none)           \
    X(Duplicate,       FILL,       WORDS,           SIMPLE,         none,          none)           \
    X(And,             LOGIC,      SHORTS,          SIMPLE,         none,          and_bits)       \
    X(Or,              LOGIC,      SHORTS,          SIMPLE,         none,          or_bits)        \
    X(Not,             UNARY,      SHORTS,          SIMPLE,         none,          not_bits)       \
    X(ShiftLeft,       SHIFT,      INTEGERS,        SIMPLE,         none,          none)           \
    X(ShiftRight,      SHIFT,      INTEGERS,        SIMPLE,         none,          none)           \
    X(MulAddDst,       PRODUCT,    REALS,           MULTIPLY_ADD,   add,           none)           \
    X(FusedMulAdd,     FUSED,      REALS,           MULTIPLY_ADD,   add,           none)           \
    X(AddRelu,         BINARY,     REALS_AND_INT16, SIMPLE,         add_relu,      add_relu_shorts)\
    X(SubRelu,         BINARY,     REALS_AND_INT16, SIMPLE,         sub_relu,      sub_relu_shorts)\
    X(MulAddRelu,      FUSED,      REALS,           MULTIPLY_ADD,   add_relu,      none)           \
    X(FusedMulAddRelu, FUSED,      REALS,           MULTIPLY_ADD,   add_relu,      none)

#define OPTIM_CONVERSIONS(X)                                                                       \
    X(Cast,            CAST,       WORDS,           SIMPLE,         none,          none)           \
    X(AddReluCast,     NARROWING,  RECTIFIED,       SIMPLE,         add_relu,      add_relu_shorts)\
    X(SubReluCast,     NARROWING,  RECTIFIED,       SIMPLE,         sub_relu,      sub_relu_shorts)\
    X(MulCast,         NARROWING,  QUANTISED,       SIMPLE,         multiply,      none)           \
    X(AddDeqRelu,      NARROWING,  SCALED,          EIGHT_STEPS,    none,          add_integers)   \
    X(CastDeq,         REQUANTISE, REQUANTISED,     SIMPLE,         none,          none)           \
    X(CastDequant,     REQUANTISE, REQUANTISED,     SIMPLE,         none,          none)

#define OPTIM_CHOICES(X)                                                                           \
    X(Compare,         COMPARE,    REALS_AND_INT32, SIMPLE,         none,          none)           \
    X(Compares,        COMPARE,    REALS_AND_INT32, SIMPLE,         none,          none)           \
    X(CompareScalar,   COMPARE,    REALS_AND_INT32, SIMPLE,         none,          none)           \
    X(Select,          SELECT,     REALS,           SIMPLE,         none,          none)           \
    X(Gather,          GATHER,     WORDS,           GATHER,         none,          none)           \
    X(Copy,            COPY,       WORDS,           SIMPLE,         none,          none)

#define OPTIM_REDUCTIONS(X)                                                                        \
    X(ReduceSum,       SUM,        REALS,           REDUCE,         add,           none)           \
    X(ReduceMax,       EXTREME,    REALS,           REDUCE,         maximum,       none)           \
    X(ReduceMin,       EXTREME,    REALS,           REDUCE,         minimum,       none)           \
    X(WholeReduceSum,  PER_REPEAT, REALS,           REDUCE,         add,           none)           \
    X(WholeReduceMax,  PER_REPEAT, REALS,           REDUCE,         maximum,       none)           \
    X(WholeReduceMin,  PER_REPEAT, REALS,           REDUCE,         minimum,       none)           \
    X(BlockReduceSum,  PER_BLOCK,  REALS,           REDUCE,         add,           none)           \
    X(BlockReduceMax,  PER_BLOCK,  REALS,           REDUCE,         maximum,       none)           \
    X(BlockReduceMin,  PER_BLOCK,  REALS,           REDUCE,         minimum,       none)           \
    X(PairReduceSum,   PER_PAIR,   REALS,           SIMPLE,         add,           none)
/* clang-format on */

#define OPTIM_OPERATIONS(X)                                                                        \
    OPTIM_ARITHMETIC(X) OPTIM_CONVERSIONS(X) OPTIM_CHOICES(X) OPTIM_REDUCTIONS(X)

#define OPTIM_OPERATION_ID(name, ...) OPTIM_OP_##name,
enum optim_operation { OPTIM_OPERATIONS(OPTIM_OPERATION_ID) OPTIM_OPERATION_COUNT };

/* In the order of AscendC::CMPMODE. */
enum optim_comparison {
    OPTIM_LESS,
    OPTIM_GREATER,
    OPTIM_EQUAL,
    OPTIM_LESS_OR_EQUAL,
    OPTIM_GREATER_OR_EQUAL,
    OPTIM_UNEQUAL
};

/* In the order of AscendC::SELMODE. In the first, every repeat takes the bits of the first. */
enum optim_selection { OPTIM_SELECT_SAME_BITS, OPTIM_SELECT_SCALAR, OPTIM_SELECT_TENSOR };

/* In the order of AscendC::ReduceOrder. */
enum optim_order { OPTIM_VALUE_INDEX, OPTIM_INDEX_VALUE, OPTIM_ONLY_VALUE, OPTIM_ONLY_INDEX };

/* In the order of AscendC::SaturationMode. */
enum optim_saturation {
    OPTIM_SATURATE_FLOATS,
    OPTIM_SATURATE_FLOAT8,
    OPTIM_SATURATE_INTEGERS,
    OPTIM_SATURATE_CASTS
};

/* In the order of AscendC::RoundMode. */
enum optim_rounding {
    OPTIM_ROUND_NONE,
    OPTIM_ROUND_RINT,
    OPTIM_ROUND_FLOOR,
    OPTIM_ROUND_CEIL,
    OPTIM_ROUND_ROUND,
    OPTIM_ROUND_TRUNC,
    OPTIM_ROUND_ODD,
    OPTIM_ROUNDING_COUNT
};

/* Sets of rounding modes. */
#define OPTIM_MODES_NONE (1U << OPTIM_ROUND_NONE)
#define OPTIM_MODES_NAMED ((1U << OPTIM_ROUND_ODD) - (1U << OPTIM_ROUND_RINT)) /* RINT to TRUNC */
#define OPTIM_MODES_BUT_ODD (OPTIM_MODES_NONE | OPTIM_MODES_NAMED)
#define OPTIM_MODES_ALL (OPTIM_MODES_BUT_ODD | 1U << OPTIM_ROUND_ODD)

/* X(source type, destination type, rounding modes): all that Cast can do. int4b_t counts as
 * int8_t. */
#define OPTIM_CASTS(X)                                                                             \
    X(INT8, FLOAT16, NONE)                                                                         \
    X(UINT8, FLOAT16, NONE)                                                                        \
    X(INT16, FLOAT16, BUT_ODD)                                                                     \
    X(INT16, FLOAT32, NONE)                                                                        \
    X(INT32, INT16, NONE)                                                                          \
    X(INT32, INT64, NONE)                                                                          \
    X(INT32, FLOAT16, ALL)                                                                         \
    X(INT32, FLOAT32, BUT_ODD)                                                                     \
    X(INT64, INT32, NONE)                                                                          \
    X(INT64, FLOAT32, NAMED)                                                                       \
    X(FLOAT16, INT8, BUT_ODD)                                                                      \
    X(FLOAT16, UINT8, BUT_ODD)                                                                     \
    X(FLOAT16, INT16, NAMED)                                                                       \
    X(FLOAT16, INT32, NAMED)                                                                       \
    X(FLOAT16, FLOAT32, NONE)                                                                      \
    X(BFLOAT16, INT32, NAMED)                                                                      \
    X(BFLOAT16, FLOAT32, NONE)                                                                     \
    X(FLOAT32, INT16, NAMED)                                                                       \
    X(FLOAT32, INT32, NAMED)                                                                       \
    X(FLOAT32, INT64, NAMED)                                                                       \
    X(FLOAT32, FLOAT16, ALL)                                                                       \
    X(FLOAT32, BFLOAT16, NAMED)                                                                    \
    X(FLOAT32, FLOAT32, NAMED)

/* The rounding modes that a pair of types allows: none if Cast lacks the pair. */
#define OPTIM_CAST_ROW(source, destination, modes)                                                 \
    (from == OPTIM_##source && to == OPTIM_##destination ? OPTIM_MODES_##modes : 0U) |
#ifdef __cplusplus
constexpr
#endif
    static inline unsigned
    optim_cast_modes(enum optim_dtype from, enum optim_dtype to)
{
    return OPTIM_CASTS(OPTIM_CAST_ROW) 0U;
}
