/* How the library's functions reach the device. C and C++. */
#pragma once

#include "abi.h"
#include "operations.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The functions of the library, each of which is several operations. */
enum optim_function {
    OPTIM_FN_Sigmoid,
    OPTIM_FN_Tanh,
    OPTIM_FN_Silu,
    OPTIM_FN_Swish,
    OPTIM_FN_Erf,
    OPTIM_FN_Gelu,
    OPTIM_FN_FasterGelu,
    OPTIM_FN_FasterGeluV2,
    OPTIM_FN_Log,
    OPTIM_FN_Log2,
    OPTIM_FN_Log10,
    OPTIM_FN_Sin,
    OPTIM_FN_Cos,
    OPTIM_FN_Power,
    OPTIM_FN_Floor,
    OPTIM_FN_Ceil,
    OPTIM_FN_Round,
    OPTIM_FN_Trunc,
    OPTIM_FN_Asin,
    OPTIM_FN_Acos,
    OPTIM_FN_Atan,
    OPTIM_FN_Tan,
    OPTIM_FN_Sinh,
    OPTIM_FN_Cosh,
    OPTIM_FN_Asinh,
    OPTIM_FN_Acosh,
    OPTIM_FN_Atanh,
    OPTIM_FN_Erfc,
    OPTIM_FN_Lgamma,
    OPTIM_FN_Digamma,
    OPTIM_FN_Exp,
    OPTIM_FN_Sign,
    OPTIM_FN_Frac,
    OPTIM_FN_Fmod,
    OPTIM_FN_Xor,
    OPTIM_FN_ClampMax,
    OPTIM_FN_ClampMin,
    OPTIM_FN_SwiGLU,
    OPTIM_FN_GeGLU,
    OPTIM_FN_ReGlu,
    OPTIM_FUNCTION_COUNT
};

struct optim_library {
    enum optim_function function;
    enum optim_dtype dtype;
    const struct optim_local *to;
    const struct optim_local *from[2]; /* for Power, NULL stands for the scalar */
    uint64_t scalar; /* an element; for SwiGLU a float, for Exp a number of terms */
    int64_t count;
    const struct optim_local *scratch; /* NULL to borrow the UB that no buffer has */
    bool reuses_source;
    bool high_precision;
    bool high_performance;
};

void optim_library(const struct optim_library *call, struct optim_site site);

#ifdef __cplusplus
}
#endif
