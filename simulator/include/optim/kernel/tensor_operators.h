/* `z = x + y` and its like on whole LocalTensors, which are the vector calls by another name. */
#pragma once

#include "selection.h"
#include "tensor.h"
#include "vector.h"

namespace optim
{
/* The right operand, which carries the line as an Index does. */
template <class T>
struct Right {
    Right(const AscendC::LocalTensor<T> &operand, Here at = Here()) : tensor(operand), site(at) {}

    AscendC::LocalTensor<T> tensor;
    Here site;
};
} // namespace optim

namespace AscendC
{
#define OPTIM_TENSOR_OPERATOR(op, name, ...)                                                       \
    template <class T>                                                                             \
    inline auto operator op(const LocalTensor<T> &x, std::type_identity_t<optim::Right<T>> y)      \
    {                                                                                              \
        auto call = [=](const auto &z) { name(z, x, y.tensor, __VA_ARGS__, y.site); };             \
        return optim::Deferred<decltype(call)>{call};                                              \
    }

OPTIM_TENSOR_OPERATOR(+, Add, z.GetSize())
OPTIM_TENSOR_OPERATOR(-, Sub, z.GetSize())
OPTIM_TENSOR_OPERATOR(*, Mul, z.GetSize())
OPTIM_TENSOR_OPERATOR(/, Div, z.GetSize())
/* These two count in 16-bit units. */
OPTIM_TENSOR_OPERATOR(&, And, z.GetLength() / 2)
OPTIM_TENSOR_OPERATOR(|, Or, z.GetLength() / 2)
OPTIM_TENSOR_OPERATOR(<, Compare, CMPMODE::LT, x.GetSize())
OPTIM_TENSOR_OPERATOR(>, Compare, CMPMODE::GT, x.GetSize())
OPTIM_TENSOR_OPERATOR(<=, Compare, CMPMODE::LE, x.GetSize())
OPTIM_TENSOR_OPERATOR(>=, Compare, CMPMODE::GE, x.GetSize())
OPTIM_TENSOR_OPERATOR(==, Compare, CMPMODE::EQ, x.GetSize())
OPTIM_TENSOR_OPERATOR(!=, Compare, CMPMODE::NE, x.GetSize())
#undef OPTIM_TENSOR_OPERATOR
} // namespace AscendC
