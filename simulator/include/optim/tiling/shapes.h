/* What the host's side of the library's functions takes and gives: shapes, sizes and tilings. */
#pragma once

#include "../kernel/library_sizes_abi.h"
#include "../opdef/graph.h"

namespace platform_ascendc
{
class PlatformAscendC;
}

namespace optiling
{
#define OPTIM_DECLARE_CLASS(name) class name;
OPTIM_TILINGS(OPTIM_DECLARE_CLASS)
} // namespace optiling

namespace AscendC
{
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
} // namespace AscendC

namespace optim
{
/* A class and its plain struct have the same bytes, so a tiling function fills either. */
template <class Class, class Plain>
struct Either {
    Either(Class &of_host) : bytes(&of_host) {}
    Either(Plain &of_kernel) : bytes(&of_kernel) {}

    Plain get() const
    {
        Plain plain;

        __builtin_memcpy(static_cast<void *>(&plain), bytes, sizeof plain);
        return plain;
    }

    void set(const Plain &plain) const { __builtin_memcpy(bytes, &plain, sizeof plain); }

    void *bytes;
};

/* 1 for a dimension that the shape lacks. */
inline uint32_t dim(const ge::Shape &shape, size_t index)
{
    return index < shape.GetDimNum() ? uint32_t(shape.GetDim(index)) : 1;
}

inline uint32_t product(const ge::Shape &shape, size_t first = 0, size_t end = SIZE_MAX)
{
    uint32_t all = 1;

    for (size_t i = first; i < end && i < shape.GetDimNum(); i++)
        all *= dim(shape, i);
    return all;
}

/* The last dimension is the width. */
inline optim_grid grid(const ge::Shape &shape, uint32_t size)
{
    size_t last = shape.GetDimNum() > 0 ? shape.GetDimNum() - 1 : 0;

    return {product(shape, 0, last), dim(shape, last), size};
}

inline void tell(optim_sizes sizes, uint32_t &most, uint32_t &least)
{
    most = sizes.most;
    least = sizes.least;
}
} // namespace optim

#define OPTIM_EITHER(name) optim::Either<optiling::name, AscendC::tiling::name>
#define OPTIM_A_SHAPE const ge::Shape &
#define OPTIM_A_PLATFORM const platform_ascendc::PlatformAscendC &
#define OPTIM_ANSWERS uint32_t &most, uint32_t &least
