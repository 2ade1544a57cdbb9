/* Ops::Base: unknown shapes, shapes from tensors, and the usual InferShape functions. */
#pragma once

#include "log.h"

namespace Ops::Base
{
inline bool IsUnknownRank(const gert::Shape &shape)
{
    return shape.dims == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}
inline void SetUnknownRank(gert::Shape &shape)
{
    shape = {ge::UNKNOWN_DIM_NUM};
}

inline bool IsUnknownShape(const gert::Shape &shape)
{
    for (size_t dim = 0; dim < shape.dims; dim++)
        if (shape[dim] == ge::UNKNOWN_DIM)
            return true;
    return false;
}

inline void SetUnknownShape(int64_t dims, gert::Shape &shape)
{
    shape.SetScalar();
    while (dims-- > 0)
        shape.AppendDim(ge::UNKNOWN_DIM);
}

template <class T>
void GetValueToShape(const gert::Tensor *tensor, gert::Shape &shape,
                     optim::Here here = optim::Here())
{
    const T *values = tensor->GetData<T>(here);

    shape.SetScalar();
    for (int64_t i = 0; values && i < tensor->GetShapeSize(); i++)
        shape.AppendDim(int64_t(values[i]));
}

template <class Context>
bool GetConstIntToShape(Context *context, int64_t input, gert::Shape &shape,
                        optim::Here here = optim::Here())
{
    const gert::Tensor *tensor = context->GetInputTensor(size_t(input));

    if (!tensor || !tensor->GetAddr(here))
        return false;
    switch (tensor->GetDataType()) {
    case ge::DT_INT32:
        return GetValueToShape<int32_t>(tensor, shape, here), true;
    case ge::DT_UINT32:
        return GetValueToShape<uint32_t>(tensor, shape, here), true;
    case ge::DT_INT64:
    case ge::DT_UINT64:
        return GetValueToShape<int64_t>(tensor, shape, here), true;
    default:
        return false;
    }
}

template <class Context, class T>
bool GetConstInt(Context *context, int64_t input, T &value, optim::Here here = optim::Here())
{
    gert::Shape values;

    if (!GetConstIntToShape(context, input, values, here) || values.IsScalar())
        return false;
    value = T(values[0]);
    return true;
}

inline bool BroadcastShape(const gert::Shape *a, const gert::Shape *b, gert::Shape *result)
{
    const gert::Shape &shorter = a->dims < b->dims ? *a : *b;
    gert::Shape shape = a->dims < b->dims ? *b : *a;

    for (size_t dim = 0; dim < shorter.dims; dim++) {
        int64_t &size = shape[shape.dims - shorter.dims + dim];

        if (size == 1)
            size = shorter[dim];
        else if (shorter[dim] != 1 && shorter[dim] != size)
            return false;
    }
    *result = shape;
    return true;
}

/* The first output is the first `inputs` inputs, broadcast together. */
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context, size_t inputs)
{
    gert::Shape *result = context->GetOutputShape(0);

    if (!result || inputs > context->GetComputeNodeInputNum())
        return ge::GRAPH_FAILED;
    result->SetScalar();
    for (size_t i = 0; i < inputs; i++)
        if (!BroadcastShape(result, context->GetInputShape(i), result))
            return ge::GRAPH_FAILED;
    return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context)
{
    return InferShape4Broadcast(context, 2);
}
inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext *context)
{
    return InferShape4Broadcast(context, 1);
}
} // namespace Ops::Base
