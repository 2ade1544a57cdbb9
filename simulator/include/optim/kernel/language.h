/* What the vendor's compiler adds to C++: qualifiers, macros, scalar built-ins, the block index. */
#pragma once

#include "abi.h"
#include "constants.h"
#include "cores_abi.h"
#include "half.h"
#include "int4.h"
#include "traits.h"
#include "type_codes.h"

#include <cstdint>

#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __gm__
#define __ubuf__
#define __forceinline__ inline
#define __vector__
#define __schedmode__(mode)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
/* With any cube cores this leaves a name that is not defined, and is refused as that. */
#define __mix__(cube_cores, vector_cores) __mix__##cube_cores
#define __mix__0
#define GM_ADDR __gm__ uint8_t *
#define UB_ADDR __ubuf__ uint8_t *

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

/* Fails to compile when the template around it is used. The driver knows the message's prefix. */
#define OPTIM_UNSUPPORTED_UNLESS(condition, what)                                                  \
    static_assert(condition, "optim-unsupported: " what)
#define OPTIM_UNSUPPORTED(T, what) OPTIM_UNSUPPORTED_UNLESS(sizeof(T *) == 0, what)

enum KernelMetaType {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
};

#define KERNEL_TASK_TYPE_DEFAULT(type) OPTIM_TASK_TYPE(OPTIM_ANY_TILING_KEY, type)
#define KERNEL_TASK_TYPE(key, type) OPTIM_TASK_TYPE(key, type)
#define ENABLE_DETERMINISTIC()

/* These only tell the build which struct the tiling is, and optim/tiling.h has it look. */
#define REGISTER_TILING_DEFAULT(...) static_assert(sizeof(__VA_ARGS__))
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__))
#define REGISTER_NONE_TILING

namespace AscendC
{
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
} // namespace AscendC

constexpr int32_t g_coreType = AscendC::AIV;

/* Sources write `if ASCEND_IS_AIV {`. */
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)

namespace optim
{
template <class T>
constexpr bool is_number = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                           std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <class T>
constexpr optim_dtype find_dtype()
{
    OPTIM_UNSUPPORTED_UNLESS((is_number<T> || is_int4<T>)&&sizeof(T) <= 8,
                             "tensors of a class type");
    if constexpr (is_int4<T>) /* the device sees the bytes that hold them */
        return OPTIM_INT8;
    else if constexpr (std::is_same_v<T, half>)
        return OPTIM_FLOAT16;
    else if constexpr (std::is_same_v<T, bfloat16_t>)
        return OPTIM_BFLOAT16;
    else if constexpr (std::is_same_v<T, bool>)
        return OPTIM_BOOL;
    else if constexpr (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? OPTIM_FLOAT32 : OPTIM_FLOAT64;
    else if constexpr (sizeof(T) == 1)
        return std::is_signed_v<T> ? OPTIM_INT8 : OPTIM_UINT8;
    else if constexpr (sizeof(T) == 2)
        return std::is_signed_v<T> ? OPTIM_INT16 : OPTIM_UINT16;
    else if constexpr (sizeof(T) == 4)
        return std::is_signed_v<T> ? OPTIM_INT32 : OPTIM_UINT32;
    else
        return std::is_signed_v<T> ? OPTIM_INT64 : OPTIM_UINT64;
}

template <class T>
constexpr optim_dtype dtype_of = find_dtype<std::remove_cv_t<T>>();

/* The unsigned integer of the same size. */
template <class T>
using Word =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

template <class T>
inline uint64_t to_bits(T value)
{
    return __builtin_bit_cast(Word<T>, value);
}

template <class T>
inline T from_bits(uint64_t bits)
{
    if constexpr (std::is_same_v<T, bool>)
        return bits != 0;
    else
        return __builtin_bit_cast(T, static_cast<Word<T>>(bits));
}

template <int64_t (*read)()>
struct Register {
    operator int64_t() const { return read(); }
};

/* The empty pack makes these the least specialised templates there can be, so that a function of
 * the same name in the user's source or in <cmath> is always preferred. */
namespace builtins
{
template <class A, class B, class... None>
constexpr auto min(A a, B b, None...)
{
    return b < a ? b : a;
}

template <class A, class B, class... None>
constexpr auto max(A a, B b, None...)
{
    return a < b ? b : a;
}

template <class T, class... None>
constexpr T abs(T value, None...)
{
    return value <= 0 ? static_cast<T>(0 - value) : value;
}

template <class T, class... None>
inline T sqrt(T value, None...)
{
    return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

inline int64_t get_block_idx()
{
    return optim_block_index() / optim_task_ratio();
}

inline int64_t get_subblockid()
{
    return optim_block_index() % optim_task_ratio();
}

inline int64_t get_subblockdim()
{
    return optim_task_ratio();
}

inline int64_t get_block_num()
{
    return optim_block_count();
}

/* Objects and not macros, since kernels give their own variables these names. */
constexpr Register<get_block_idx> block_idx;
constexpr Register<get_block_num> block_num;
} // namespace builtins
} // namespace optim

using namespace optim::builtins;

namespace AscendC
{
inline int64_t GetBlockIdx()
{
    return optim_block_index();
}

inline int64_t GetBlockNum()
{
    return optim_block_count();
}

constexpr int16_t GetDataBlockSizeInBytes()
{
    return ONE_BLK_SIZE;
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, class... Arguments>
inline void Async(Arguments... arguments)
{
    OPTIM_UNSUPPORTED_UNLESS(engine == EngineType::AIV, "work for the cube core");
    function(arguments...);
}

namespace Std
{
using optim::builtins::abs;
using optim::builtins::max;
using optim::builtins::min;
using optim::builtins::sqrt;
} // namespace Std
} // namespace AscendC
