/* The facts of the graph engine's element types and formats. */
#include "simulator/opdef/graph_types.h"

#include "base/dtype.h"

#define TYPE_FACTS(name, number, bits) [number] = {"DT_" #name, bits},
static const struct {
    const char *name;
    int bits;
} types[GRAPH_TYPE_COUNT] = {OPTIM_GRAPH_TYPES(TYPE_FACTS)};

#define FORMAT_NAME(name, number) [number] = #name,
static const char *const format_names[GRAPH_FORMAT_COUNT] = {OPTIM_GRAPH_FORMATS(FORMAT_NAME)};

static const int of_dtype[OPTIM_DTYPE_COUNT] = {
    [OPTIM_FLOAT16] = GRAPH_FLOAT16, [OPTIM_BFLOAT16] = GRAPH_BF16, [OPTIM_FLOAT32] = GRAPH_FLOAT,
    [OPTIM_FLOAT64] = GRAPH_DOUBLE,  [OPTIM_INT8] = GRAPH_INT8,     [OPTIM_UINT8] = GRAPH_UINT8,
    [OPTIM_INT16] = GRAPH_INT16,     [OPTIM_UINT16] = GRAPH_UINT16, [OPTIM_INT32] = GRAPH_INT32,
    [OPTIM_UINT32] = GRAPH_UINT32,   [OPTIM_INT64] = GRAPH_INT64,   [OPTIM_UINT64] = GRAPH_UINT64,
    [OPTIM_BOOL] = GRAPH_BOOL,
};

static int known_type(int type)
{
    return type >= 0 && type < GRAPH_TYPE_COUNT && types[type].name ? type : GRAPH_UNDEFINED;
}

int optim_graph_type_bits(int dtype)
{
    return types[known_type(dtype)].bits;
}

const char *optim_graph_type_name(int dtype)
{
    return types[known_type(dtype)].name;
}

const char *optim_graph_format_name(int format)
{
    bool is_known = format >= 0 && format < GRAPH_FORMAT_COUNT && format_names[format];

    return format_names[is_known ? format : GRAPH_FORMAT_RESERVED];
}

int graph_type_of(enum optim_dtype dtype)
{
    return of_dtype[dtype];
}

bool graph_type_to_dtype(int type, enum optim_dtype *dtype)
{
    for (int i = 0; i < OPTIM_DTYPE_COUNT; i++) {
        if (of_dtype[i] == type) {
            *dtype = (enum optim_dtype)i;
            return true;
        }
    }
    return false;
}

const char *graph_type_spelling(int type)
{
    enum optim_dtype dtype;

    return graph_type_to_dtype(type, &dtype) ? dtype_names[dtype] : optim_graph_type_name(type);
}
