/* The table of those types. */
#include "simulator/driver/kernel_types.h"

#include "simulator/include/graph/c_types.h"

static const struct kernel_type {
    const char *name;
    bool is_plain;
} types[] = {
    [C_DT_FLOAT] = {"float", true},
    [C_DT_FLOAT16] = {"half", true},
    [C_DT_BF16] = {"bfloat16_t", true},
    [C_DT_DOUBLE] = {"double", true},
    [C_DT_BOOL] = {"bool", true},
    [C_DT_INT8] = {"int8_t", true},
    [C_DT_INT16] = {"int16_t", true},
    [C_DT_INT32] = {"int32_t", true},
    [C_DT_INT64] = {"int64_t", true},
    [C_DT_UINT8] = {"uint8_t", true},
    [C_DT_UINT16] = {"uint16_t", true},
    [C_DT_UINT32] = {"uint32_t", true},
    [C_DT_UINT64] = {"uint64_t", true},
    [C_DT_INT4] = {"AscendC::int4b_t", false},
    [C_DT_COMPLEX32] = {"complex32", false},
    [C_DT_COMPLEX64] = {"complex64", false},
};

static bool is_known(int dtype)
{
    return (size_t)dtype < G_N_ELEMENTS(types) && types[dtype].name;
}

const char *kernel_type_name(int dtype)
{
    return is_known(dtype) ? types[dtype].name : "unknown";
}

bool kernel_type_is_plain(int dtype)
{
    return is_known(dtype) && types[dtype].is_plain;
}

int port_entry(const GArray *list, int combination)
{
    return LENGTH(list) ? *AT(list, int, MIN((guint)combination, list->len - 1)) : -1;
}
