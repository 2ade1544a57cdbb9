/* Whether and how an operator uses the cube unit. */
#include "checkers/facts/cube.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

#include <math.h>

#define TILING_CLASSES "MultiCoreMatmulTiling MatmulApiTiling BatchMatmulTiling"
/* Of template libraries, whose own sources are seldom at hand. */
#define LIBRARY_CLASSES "BlockMmad TileMmad"

/* Instructions, and calls of the Matmul and convolution objects. */
static const char *const cube_calls[] = {
    "Mmad",    "MmadWithSparse", "MmadWithBias", "mad",           "Fixpipe",    "REGIST_MATMUL_OBJ",
    "Iterate", "IterateAll",     "IterateBatch", "IterateNBatch", "GetTensorC", "REGIST_CUBE_OBJ"};

bool uses_cube(const struct source_model *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cube_calls); i++) {
        struct syntax_list calls = source_calls(source, cube_calls[i]);

        for (size_t j = 0; j < calls.count; j++)
            if (!calls.items[j]->symbol && syntax_is_kernel(calls.items[j]))
                return true;
    }

    struct syntax_list aliases = source_nodes(source, SYNTAX_ALIAS);

    for (size_t i = 0; i < aliases.count; i++)
        if (aliases.items[i]->left && name_is_in(aliases.items[i]->left->name, LIBRARY_CLASSES))
            return true;
    return false;
}

GPtrArray *matmul_settings(const struct source_model *source, const char *method)
{
    struct syntax_list calls = source_calls(source, method);
    GPtrArray *settings = g_ptr_array_new();

    for (size_t i = 0; i < calls.count; i++)
        if (name_is_in(syntax_type(calls.items[i]->receiver).name, TILING_CLASSES))
            g_ptr_array_add(settings, (void *)calls.items[i]);
    return settings;
}

struct matmul_shape matmul_shape(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = matmul_settings(source, "SetShape");
    double sides[] = {NAN, NAN, NAN};

    for (size_t i = 0; calls->len == 1 && i < G_N_ELEMENTS(sides); i++) {
        int64_t side = 0;

        if (flow_constant(syntax_argument(calls->pdata[0], i), &side))
            sides[i] = (double)side;
    }
    return (struct matmul_shape){sides[0], sides[1], sides[2]};
}

bool is_l1_position(const char *position)
{
    return name_is_in(position, "A1 B1 C1 TSCM");
}
