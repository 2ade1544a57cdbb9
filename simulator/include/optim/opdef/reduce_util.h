/* Ops::Base: the shape of a reduction. */
#pragma once

#include "shape_util.h"

namespace optim
{
/* A reduced dimension becomes 1 if it is kept, and else goes. An axis may count from the end. */
template <class T>
ge::graphStatus reduce_dims(const gert::Shape *shape, const T *axes, int32_t count, bool keep,
                            gert::Shape *result)
{
    int64_t rank = std::max<int64_t>(int64_t(shape->dims), 1);
    bool is_reduced[gert::Shape::kMaxDimNum] = {};
    gert::Shape reduced;

    for (int32_t i = 0; i < count; i++) {
        int64_t axis = int64_t(axes[i]);

        if (axis < -rank || axis >= rank)
            return ge::GRAPH_FAILED;
        is_reduced[(axis + rank) % rank] = true;
    }
    for (size_t dim = 0; dim < shape->dims; dim++)
        if (keep || !is_reduced[dim])
            reduced.AppendDim(is_reduced[dim] ? 1 : shape->GetDim(dim));
    *result = reduced;
    return ge::GRAPH_SUCCESS;
}
} // namespace optim

namespace Ops::Base
{
template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape *shape, const T *axes, int32_t count,
                                       gert::Shape *result)
{
    return optim::reduce_dims(shape, axes, count, /*keep=*/true, result);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape *shape, const T *axes, int32_t count,
                                          gert::Shape *result)
{
    return optim::reduce_dims(shape, axes, count, /*keep=*/false, result);
}
} // namespace Ops::Base
