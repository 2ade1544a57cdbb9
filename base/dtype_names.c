/* The spellings of the element types. */
#include "base/dtype.h"

#include <glib.h>
#include <string.h>

const char *const dtype_names[] = {"float16", "bfloat16", "float32", "float64", "int8",
                                   "uint8",   "int16",    "uint16",  "int32",   "uint32",
                                   "int64",   "uint64",   "bool",    NULL};

static const char *const aliases[OPTIM_DTYPE_COUNT][4] = {
    [OPTIM_FLOAT16] = {"fp16", "half", "f16"},
    [OPTIM_BFLOAT16] = {"bf16", "bfloat16_t"},
    [OPTIM_FLOAT32] = {"fp32", "float", "f32"},
    [OPTIM_FLOAT64] = {"fp64", "double", "f64"},
    [OPTIM_INT8] = {"int8_t"},
    [OPTIM_UINT8] = {"uint8_t", "byte"},
    [OPTIM_INT16] = {"int16_t", "short"},
    [OPTIM_UINT16] = {"uint16_t"},
    [OPTIM_INT32] = {"int32_t", "int", "i32"},
    [OPTIM_UINT32] = {"uint32_t"},
    [OPTIM_INT64] = {"int64_t", "long", "i64"},
    [OPTIM_UINT64] = {"uint64_t"},
    [OPTIM_BOOL] = {"bool_", "boolean"},
};

bool dtype_parse(const char *name, enum optim_dtype *dtype)
{
    static const char *const prefixes[] = {"torch.", "numpy.", "np.", "dt_"};

    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            name += strlen(prefixes[i]);
    for (int each = 0; each < OPTIM_DTYPE_COUNT; each++) {
        bool matches = g_ascii_strcasecmp(name, dtype_names[each]) == 0;

        for (const char *const *alias = aliases[each]; *alias; alias++)
            matches |= g_ascii_strcasecmp(name, *alias) == 0;
        if (matches) {
            *dtype = (enum optim_dtype)each;
            return true;
        }
    }
    return false;
}
